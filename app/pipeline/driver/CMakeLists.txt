# Loading code through CUDA's driver, for users' kernels and for traced ones.
add_library(kernelscope_driver STATIC module.cpp)
target_link_libraries(kernelscope_driver
  PUBLIC kernelscope_project ${CMAKE_DL_LIBS}
  PRIVATE fmt::fmt)
