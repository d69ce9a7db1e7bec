# Enables CUDA, for the GPU present unless the caller names architectures.

# The toolkit's installer does not put nvcc on PATH.
if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  find_program(CMAKE_CUDA_COMPILER nvcc PATHS ENV CUDA_PATH /usr/local/cuda /opt/cuda
    PATH_SUFFIXES bin REQUIRED)
endif()

# A parent project that names none is left with CUDA 12's default of 52, which is too old.
if((NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
   OR CMAKE_CUDA_ARCHITECTURES STREQUAL "52")
  execute_process(COMMAND nvidia-smi --list-gpus RESULT_VARIABLE no_gpu OUTPUT_QUIET ERROR_QUIET)
  if(no_gpu)
    set(CMAKE_CUDA_ARCHITECTURES 90-real 75-virtual)
  else()
    set(CMAKE_CUDA_ARCHITECTURES native)
  endif()
endif()

# A parent project's choices, which do not suit this code.
unset(CMAKE_CUDA_STANDARD)
set(CMAKE_CUDA_SEPARABLE_COMPILATION OFF)

enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "Kernelscope needs CUDA 12 or later, and ${CMAKE_CUDA_COMPILER} is "
    "${CMAKE_CUDA_COMPILER_VERSION}. Set CMAKE_CUDA_COMPILER to a newer nvcc.")
endif()
