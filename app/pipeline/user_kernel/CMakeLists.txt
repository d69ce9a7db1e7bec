# The code in child/ runs only in the child process.
file(GLOB sources CONFIGURE_DEPENDS *.cpp child/*.cpp)
add_library(kernelscope_user_kernel STATIC ${sources})
target_link_libraries(kernelscope_user_kernel
  PUBLIC kernelscope_trace
  PRIVATE fmt::fmt ${CMAKE_DL_LIBS})

find_package(CUDAToolkit REQUIRED)
set_source_files_properties(child/nvrtc.cpp PROPERTIES
  COMPILE_DEFINITIONS KERNELSCOPE_TOOLKIT_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
