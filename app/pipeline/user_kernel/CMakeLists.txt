# The format's header and the starter files go into the program as text.
file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cuh starters/*.cu)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${embedded})
set(cases "")
foreach(path IN LISTS embedded)
  file(READ ${path} text)
  string(APPEND cases "  if (path == \"${path}\") return R\"file(${text})file\";\n")
endforeach()
configure_file(embedded.cpp.in embedded.cpp @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)

# The code in child/ runs only in the child process.
file(GLOB sources CONFIGURE_DEPENDS *.cpp child/*.cpp)
add_library(kernelscope_user_kernel STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_link_libraries(kernelscope_user_kernel
  PUBLIC kernelscope_internal
  PRIVATE fmt::fmt ${CMAKE_DL_LIBS})

find_package(CUDAToolkit REQUIRED)
set_source_files_properties(child/nvrtc.cpp PROPERTIES
  COMPILE_DEFINITIONS KERNELSCOPE_TOOLKIT_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
