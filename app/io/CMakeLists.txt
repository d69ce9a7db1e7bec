add_library(kernelscope_io STATIC image.cpp)
target_link_libraries(kernelscope_io PUBLIC kernelscope_internal PRIVATE fmt::fmt)
