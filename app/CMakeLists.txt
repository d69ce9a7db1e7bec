# The program's layers, lowest first. Each folder is a library that includes only those above it
# in this file, which tests/layers.sh checks.
find_package(CUDAToolkit REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_library(ICONV_LIBRARY NAMES iconv c REQUIRED)

# add_layer(FOLDER ARGUMENT...), with the arguments of target_link_libraries
function(add_layer folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(kernelscope_${folder} STATIC ${sources})
  target_link_libraries(kernelscope_${folder} ${ARGN})
endfunction()

add_layer(base PUBLIC kernelscope_project fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE Threads::Threads ${ICONV_LIBRARY})
add_layer(io PUBLIC kernelscope_base PRIVATE kernelscope_codecs yaml-cpp::yaml-cpp)
add_layer(scenes PUBLIC kernelscope_io)
add_layer(code PUBLIC kernelscope_io ${CMAKE_DL_LIBS})
add_layer(trace PUBLIC kernelscope_code)
add_layer(user_kernel PUBLIC kernelscope_trace kernelscope_presentation)
add_layer(chain PUBLIC kernelscope_user_kernel)
add_layer(recipes PUBLIC kernelscope_chain)
add_layer(measure PUBLIC kernelscope_recipes)
add_layer(batch PUBLIC kernelscope_measure PRIVATE OpenMP::OpenMP_CXX)
add_layer(live PUBLIC kernelscope_batch kernelscope_scenes)
add_layer(serve PUBLIC kernelscope_chain)
add_layer(viewer PUBLIC kernelscope_live kernelscope_serve kernelscope_glad imgui::imgui implot::implot glfw
  PRIVATE kernelscope_egl)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(kernelscope_app ${sources})
target_link_libraries(kernelscope_app PRIVATE kernelscope_viewer CLI11::CLI11)
set_target_properties(kernelscope_app PROPERTIES
  OUTPUT_NAME kernelscope
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(embedded
  units ${PROJECT_BINARY_DIR}/gpu/units.txt
  fonts/text ${KERNELSCOPE_TEXT_FONT}
  fonts/strong ${KERNELSCOPE_STRONG_FONT}
  fonts/code ${KERNELSCOPE_CODE_FONT})
set(patterns shaders/* gpu/*/*.cu gpu/*/*.cuh gpu/*/*.cpp gpu/*/*.hpp gpu/*/*.glsl
  app/user_kernel/*.cuh app/user_kernel/examples/*.cu app/user_kernel/starters/*.cu
  app/live/record.json app/serve/page.html)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
list(FILTER files EXCLUDE REGEX
  "^gpu/(runtime|engine|cpu|sam|chain|presentation)/|/(operation|presentation).cpp$|/views.cu$")
foreach(file IN LISTS files ITEMS gpu/runtime/ids.hpp gpu/runtime/plane.hpp)
  list(APPEND embedded ${file} ${PROJECT_SOURCE_DIR}/${file})
endforeach()
# The probes are put into other kernels as PTX, for the oldest GPU that is supported.
foreach(name counts clocks events)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/trace/probes/${name}.cu)
  set(ptx ${CMAKE_CURRENT_BINARY_DIR}/${name}.ptx)
  add_custom_command(OUTPUT ${ptx} DEPENDS ${source} DEPFILE ${ptx}.d
    COMMAND ${CMAKE_CUDA_COMPILER} "$<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}>"
      -std=c++20 --expt-relaxed-constexpr -I${PROJECT_SOURCE_DIR} -arch=compute_75 -ptx
      --keep-device-functions -MD -MF ${ptx}.d -o ${ptx} ${source}
    COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND embedded probes/${name} ${ptx})
endforeach()
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
embed_files(kernelscope_base ${embedded})

# The toolkit's own tools come first, as they are sure to know its code.
find_path(KERNELSCOPE_CUDA_TOOLS nvdisasm HINTS ${CUDAToolkit_BIN_DIR} ${environment}/bin NO_DEFAULT_PATH)
# conda-forge's toolkit folder has only a link to nvcc, and ptxas is beside the real one.
file(REAL_PATH ${CMAKE_CUDA_COMPILER} nvcc)
cmake_path(GET nvcc PARENT_PATH beside_nvcc)
find_program(KERNELSCOPE_PTXAS ptxas HINTS ${CUDAToolkit_BIN_DIR} ${beside_nvcc} REQUIRED)
target_compile_definitions(kernelscope_code PRIVATE KERNELSCOPE_CUDA_TOOLS="${KERNELSCOPE_CUDA_TOOLS}"
  KERNELSCOPE_PTXAS="${KERNELSCOPE_PTXAS}")

target_sources(kernelscope_trace PRIVATE trace/limits/rates.cu)

set_source_files_properties(user_kernel/core/nvrtc.cpp PROPERTIES
  COMPILE_DEFINITIONS KERNELSCOPE_TOOLKIT_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")

# cpp-httplib's own target would bring OpenSSL, which loopback has no use for. It only passes bytes
# on, and optimising it would take a minute.
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
target_include_directories(kernelscope_serve SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
set_source_files_properties(serve/server.cpp PROPERTIES COMPILE_OPTIONS -O0)

# Laying out panels takes microseconds either way, and this builds much sooner. Under the
# sanitizers it draws nothing.
target_compile_options(kernelscope_viewer
  PRIVATE $<$<CONFIG:Release>:$<IF:$<BOOL:${KERNELSCOPE_SANITIZE}>,-O0,-O1>>)
target_compile_definitions(kernelscope_viewer PUBLIC IMGUI_DEFINE_MATH_OPERATORS)

set_source_files_properties(cli/arguments/command.cpp cli/info.cpp PROPERTIES
  COMPILE_DEFINITIONS KERNELSCOPE_VERSION="${PROJECT_VERSION}")
# Parsing happens once, and optimising CLI11 would take most of this folder's build time.
set_property(SOURCE cli/arguments/command.cpp APPEND PROPERTY COMPILE_OPTIONS -O0)
