file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(kernelscope_viewer STATIC ${sources})
target_link_libraries(kernelscope_viewer
  PUBLIC kernelscope_live kernelscope_glad imgui::imgui implot::implot glfw
  PRIVATE kernelscope_batch kernelscope_egl nlohmann_json::nlohmann_json)
# Laying out panels takes microseconds either way, and this builds much sooner. Under the
# sanitizers it draws nothing.
target_compile_options(kernelscope_viewer
  PRIVATE $<$<CONFIG:Release>:$<IF:$<BOOL:${KERNELSCOPE_SANITIZE}>,-O0,-O1>>)
target_compile_definitions(kernelscope_viewer PUBLIC IMGUI_DEFINE_MATH_OPERATORS)
