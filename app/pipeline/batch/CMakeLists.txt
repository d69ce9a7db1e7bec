find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(kernelscope_batch STATIC ${sources})
target_link_libraries(kernelscope_batch
  PUBLIC kernelscope_pipeline kernelscope_io
  PRIVATE OpenMP::OpenMP_CXX)
