file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(kernelscope_app ${sources})
target_link_libraries(kernelscope_app PRIVATE kernelscope_batch kernelscope_viewer CLI11::CLI11)
set_source_files_properties(command.cpp info.cpp PROPERTIES
  COMPILE_DEFINITIONS KERNELSCOPE_VERSION="${PROJECT_VERSION}")
# Parsing happens once, and optimising CLI11 would take most of this folder's build time.
set_property(SOURCE command.cpp APPEND PROPERTY COMPILE_OPTIONS -O0)
set_target_properties(kernelscope_app PROPERTIES
  OUTPUT_NAME kernelscope
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
