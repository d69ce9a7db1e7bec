# The pipeline on background threads, for the window. It knows neither ImGui nor OpenGL.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(kernelscope_live STATIC ${sources})
target_link_libraries(kernelscope_live PUBLIC kernelscope_pipeline PRIVATE kernelscope_batch)
