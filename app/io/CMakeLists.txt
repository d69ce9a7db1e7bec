find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_library(ICONV_LIBRARY NAMES iconv c REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(kernelscope_io STATIC ${sources})
target_link_libraries(kernelscope_io
  PUBLIC kernelscope_project
  PRIVATE kernelscope_codecs fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
    yaml-cpp::yaml-cpp ${ICONV_LIBRARY})

set(embedded
  units ${PROJECT_BINARY_DIR}/gpu/units.txt
  fonts/text ${KERNELSCOPE_TEXT_FONT}
  fonts/strong ${KERNELSCOPE_STRONG_FONT}
  fonts/code ${KERNELSCOPE_CODE_FONT})
set(patterns shaders/* gpu/*/*.cu gpu/*/*.cuh gpu/*/*.cpp gpu/*/*.hpp gpu/*/*.glsl
  app/pipeline/user_kernel/*.cuh
  app/pipeline/user_kernel/examples/*.cu
  app/pipeline/user_kernel/starters/*.cu)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
list(FILTER files EXCLUDE REGEX "^gpu/runtime/.*(pp|cu)$|^gpu/(sam|fused)/|/operation.cpp$")
foreach(file IN LISTS files ITEMS gpu/runtime/ids.hpp gpu/runtime/plane.hpp)
  list(APPEND embedded ${file} ${PROJECT_SOURCE_DIR}/${file})
endforeach()
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
embed_files(kernelscope_io ${embedded})
