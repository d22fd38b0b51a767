# The pixel loops, once for each CPU instruction set and float width, and those of long arithmetic.

function(fatou_cpu_variant name lane_bytes)
  set(options -Wno-psabi ${ARGN})
  # The variants share their source. Instrumenting them all would take many minutes to compile, so
  # only one is, and the tests of exactness run it.
  if(FATOU_SANITIZE AND NOT name STREQUAL "basic")
    list(APPEND options -fno-sanitize=all -O1 -g0)
  endif()

  foreach(bits 32 64)
    set(kernel walk_${name}_${bits})
    add_library(${kernel} OBJECT src/backend/variants/cpu_walk.c)
    if(lane_bytes)
      target_sources(${kernel} PRIVATE src/backend/variants/cpu_interpret.c)
      target_compile_definitions(${kernel} PRIVATE INTERPRETER_NAME=interpret_${name}_${bits})
    endif()
    target_compile_definitions(${kernel} PRIVATE KERNEL_NAME=${kernel} REAL_BITS=${bits}
                                                 LANE_BYTES=${lane_bytes})
    target_compile_options(${kernel} PRIVATE ${options})
    target_sources(backend PRIVATE $<TARGET_OBJECTS:${kernel}>)
  endforeach()

  if(lane_bytes)
    # Its arithmetic is exact, so fusing changes nothing but the speed.
    add_library(pieces_${name} OBJECT src/backend/variants/cpu_piece_run.c)
    target_compile_definitions(pieces_${name} PRIVATE KERNEL_NAME=pieces_${name}
                                                      LANE_BYTES=${lane_bytes})
    target_compile_options(pieces_${name} PRIVATE -ffp-contract=fast ${options})
    target_sources(backend PRIVATE $<TARGET_OBJECTS:pieces_${name}>)
  endif()
endfunction()

fatou_cpu_variant(scalar 0)
fatou_cpu_variant(basic 16)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  fatou_cpu_variant(avx2 32 -mavx2 -mfma)
  fatou_cpu_variant(avx512 64 -mavx512f -mavx512dq -mavx512vl -mfma)
endif()
