add_subdirectory(../pipeline/live live)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(kernelscope_viewer STATIC ${sources})
target_link_libraries(kernelscope_viewer
  PUBLIC kernelscope_live kernelscope_glad imgui::imgui implot::implot glfw
  PRIVATE nlohmann_json::nlohmann_json)
# Laying out panels takes microseconds either way, and this builds much sooner.
target_compile_options(kernelscope_viewer PRIVATE $<$<CONFIG:Release>:-O1>)

set(embedded
  fonts/text ${KERNELSCOPE_TEXT_FONT}
  fonts/strong ${KERNELSCOPE_STRONG_FONT}
  fonts/code ${KERNELSCOPE_CODE_FONT})
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/shaders/*
  ${PROJECT_SOURCE_DIR}/gpu/*/*.cu ${PROJECT_SOURCE_DIR}/gpu/*/*.cpp)
list(FILTER files EXCLUDE REGEX "^gpu/runtime/|/operator.cpp$")
foreach(file IN LISTS files)
  list(APPEND embedded ${file} ${PROJECT_SOURCE_DIR}/${file})
endforeach()
include(embed.cmake)
embed_files(kernelscope_viewer ${embedded})
