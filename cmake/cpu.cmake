# The pixel loops: once for each CPU instruction set and float width.

function(fatou_cpu_variant name lane_bytes)
  foreach(bits 32 64)
    set(kernel walk_${name}_${bits})
    add_library(${kernel} OBJECT src/backend/variants/cpu_walk.c)
    if(lane_bytes)
      target_sources(${kernel} PRIVATE src/backend/variants/cpu_interpret.c)
      target_compile_definitions(${kernel} PRIVATE INTERPRETER_NAME=interpret_${name}_${bits})
    endif()
    target_compile_definitions(${kernel} PRIVATE KERNEL_NAME=${kernel} REAL_BITS=${bits}
                                                 LANE_BYTES=${lane_bytes})
    target_compile_options(${kernel} PRIVATE -Wno-psabi ${ARGN})
    # The variants share their source. Instrumenting them all would take many minutes to compile, so
    # only one is, and the tests of exactness run it.
    if(FATOU_SANITIZE AND NOT name STREQUAL "basic")
      target_compile_options(${kernel} PRIVATE -fno-sanitize=all -O1 -g0)
    endif()
    target_sources(backend PRIVATE $<TARGET_OBJECTS:${kernel}>)
  endforeach()
endfunction()

fatou_cpu_variant(scalar 0)
fatou_cpu_variant(basic 16)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  fatou_cpu_variant(avx2 32 -mavx2 -mfma)
  fatou_cpu_variant(avx512 64 -mavx512f -mavx512dq -mavx512vl -mfma)
endif()
