# The pipeline on background threads, for the window. It knows neither ImGui nor OpenGL.
find_package(OpenMP REQUIRED COMPONENTS CXX)
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
add_library(kernelscope_live STATIC ${sources})
target_link_libraries(kernelscope_live
  PUBLIC kernelscope_pipeline kernelscope_io kernelscope_user_kernel
  PRIVATE OpenMP::OpenMP_CXX)
