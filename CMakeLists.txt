cmake_minimum_required(VERSION 3.25)
project(kernelscope VERSION 0.2.0 LANGUAGES CXX)

option(KERNELSCOPE_BUILD_APP "Build the window and the command line" ${PROJECT_IS_TOP_LEVEL})
option(KERNELSCOPE_BUILD_TESTS "Build the tests" ${KERNELSCOPE_BUILD_APP})
option(KERNELSCOPE_BUILD_PYTHON "Build the Python extension, with nanobind" OFF)
option(KERNELSCOPE_WARNINGS_AS_ERRORS "Treat warnings as errors" OFF)
set(KERNELSCOPE_SANITIZE OFF CACHE STRING "ON builds the C++ code with ASan and UBSan; thread, TSan")
option(KERNELSCOPE_PACKAGE "Install the program too, with its libraries, for CPack" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/cuda.cmake)
if(KERNELSCOPE_BUILD_APP OR KERNELSCOPE_BUILD_TESTS)
  include(cmake/environment.cmake)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Most of a small file's time goes on its headers, in the compiler and in clang-tidy alike, so the
# program's files are taken in groups.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20)
# CMake 3.25 ignores CMAKE_CUDA_STANDARD 20.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--expt-relaxed-constexpr;-Xcompiler=-Wall,-Wextra>")
# A wheel shows no source, and would be several times the size.
if(NOT SKBUILD)
  add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)
endif()
set(CMAKE_COMPILE_WARNING_AS_ERROR ${KERNELSCOPE_WARNINGS_AS_ERRORS})

if(KERNELSCOPE_SANITIZE)
  set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
  if(KERNELSCOPE_SANITIZE STREQUAL thread)
    set(sanitize -fsanitize=thread)
  endif()
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitize}>")
  # ASan calls dlopen on a library's behalf, so only the program's RPATH is searched, and not
  # that library's RUNPATH. Dear ImGui's SDL2 loads SDL3 this way.
  add_link_options(${sanitize} LINKER:--disable-new-dtags)
endif()

add_subdirectory(gpu)
if(KERNELSCOPE_BUILD_APP OR KERNELSCOPE_BUILD_TESTS)
  # The program's and the tests' headers go by their paths in the project.
  add_library(kernelscope_project INTERFACE)
  target_include_directories(kernelscope_project INTERFACE ${PROJECT_SOURCE_DIR})
  target_link_libraries(kernelscope_project INTERFACE kernelscope)
endif()
if(KERNELSCOPE_BUILD_APP)
  add_subdirectory(third_party)
  add_subdirectory(app)
endif()
# The presets name the tests' Python. A sanitized extension could not be loaded into it.
if(KERNELSCOPE_BUILD_PYTHON OR (KERNELSCOPE_BUILD_TESTS AND Python_EXECUTABLE AND NOT KERNELSCOPE_SANITIZE))
  add_subdirectory(python)
endif()
if(KERNELSCOPE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(KERNELSCOPE_PACKAGE)
  include(packaging/package.cmake)
endif()
