cmake_minimum_required(VERSION 3.25)
project(kernelscope VERSION 0.1.0 LANGUAGES CXX)

option(KERNELSCOPE_BUILD_APP "Build the window and the command line" ${PROJECT_IS_TOP_LEVEL})
option(KERNELSCOPE_BUILD_TESTS "Build the tests" ${KERNELSCOPE_BUILD_APP})
option(KERNELSCOPE_WARNINGS_AS_ERRORS "Treat warnings as errors" OFF)

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --list-gpus RESULT_VARIABLE no_gpu OUTPUT_QUIET ERROR_QUIET)
  if(no_gpu)
    set(CMAKE_CUDA_ARCHITECTURES 90-real 75-virtual)
  else()
    set(CMAKE_CUDA_ARCHITECTURES native)
  endif()
endif()
enable_language(CUDA)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
# CMake 3.25 ignores CMAKE_CUDA_STANDARD 20.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;-lineinfo;--expt-relaxed-constexpr;-Xcompiler=-Wall,-Wextra>")
set(CMAKE_COMPILE_WARNING_AS_ERROR ${KERNELSCOPE_WARNINGS_AS_ERRORS})

add_subdirectory(gpu)
if(KERNELSCOPE_BUILD_APP)
  add_subdirectory(third_party)
  add_subdirectory(app)
endif()
if(KERNELSCOPE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
