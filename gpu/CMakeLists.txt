find_package(CUDAToolkit REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

# A new version is one file and one line of ladders.def.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
add_library(kernelscope STATIC ${sources})
add_library(kernelscope::kernelscope ALIAS kernelscope)
target_include_directories(kernelscope
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_features(kernelscope PUBLIC cxx_std_20)
target_link_libraries(kernelscope PUBLIC CUDA::cudart_static PRIVATE OpenMP::OpenMP_CXX)
# The versions of an operation use the same names for their parts, so each compiles alone.
set_target_properties(kernelscope PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)

# The program and the tests also use the headers in runtime/, as "gpu/runtime/...".
add_library(kernelscope_internal INTERFACE)
target_include_directories(kernelscope_internal INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(kernelscope_internal INTERFACE kernelscope)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/kernelscope)
configure_file(${PROJECT_SOURCE_DIR}/cmake/kernelscope-config.cmake.in kernelscope-config.cmake @ONLY)
write_basic_package_version_file(kernelscope-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS kernelscope EXPORT kernelscope-targets COMPONENT library)
install(DIRECTORY include/ TYPE INCLUDE COMPONENT library)
install(EXPORT kernelscope-targets NAMESPACE kernelscope:: DESTINATION ${package_folder}
  COMPONENT library)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kernelscope-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/kernelscope-config-version.cmake
  DESTINATION ${package_folder} COMPONENT library)
