# The pixel loops: once for each CPU instruction set and float width, and for CUDA.

function(fatou_cpu_variant name lane_bytes)
  foreach(bits 32 64)
    set(kernel walk_${name}_${bits})
    add_library(${kernel} OBJECT src/backend/variants/cpu_walk.c)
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

if(FATOU_CUDA)
  # NVIDIA's installer does not put nvcc on the PATH.
  set(ENV{PATH} "$ENV{PATH}:/usr/local/cuda/bin")
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(NOT FATOU_CUDA OR NOT CMAKE_CUDA_COMPILER)
  message(STATUS "Building without CUDA")
  target_sources(backend PRIVATE src/backend/variants/no_cuda.c)
  return()
endif()

# The driver compiles this architecture's PTX for any later GPU.
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "GPU architectures to build for")
endif()
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)

file(GLOB cuda_sources CONFIGURE_DEPENDS cuda/*.cu)
target_sources(backend PRIVATE ${cuda_sources})
target_link_libraries(backend PUBLIC ${CMAKE_DL_LIBS})
target_include_directories(backend PRIVATE $<TARGET_PROPERTY:PkgConfig::WINDOW,INTERFACE_INCLUDE_DIRECTORIES>)
set(cuda_flags -Xcompiler=-Wall,-Wextra)
if(FATOU_WERROR)
  list(APPEND cuda_flags -Werror=all-warnings)
endif()
target_compile_options(backend PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
# The loops say where they fuse a multiplication with an addition, as on the CPU.
set_source_files_properties(cuda/walk_32.cu cuda/walk_64.cu PROPERTIES COMPILE_OPTIONS
                            "--fmad=false;--ftz=true;--prec-div=false;--prec-sqrt=false")
