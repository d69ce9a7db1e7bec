find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(kernelscope_io STATIC ${sources})
target_link_libraries(kernelscope_io
  PUBLIC kernelscope_internal
  PRIVATE kernelscope_codecs fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
