# A project of its own that uses the library. It needs no CUDA language, only the toolkit.
cmake_minimum_required(VERSION 3.25)
project(edges_and_boxes LANGUAGES CXX)

set(KERNELSCOPE_GIT_URL "" CACHE STRING "Fetch Kernelscope from here instead of finding it")
set(KERNELSCOPE_GIT_TAG main CACHE STRING "The commit to fetch")

if(KERNELSCOPE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(kernelscope
    GIT_REPOSITORY ${KERNELSCOPE_GIT_URL}
    GIT_TAG ${KERNELSCOPE_GIT_TAG})
  FetchContent_MakeAvailable(kernelscope)
else()
  find_package(kernelscope REQUIRED)
endif()

add_executable(edges_and_boxes edges_and_boxes.cpp)
target_link_libraries(edges_and_boxes PRIVATE kernelscope::kernelscope)
