find_package(CUDAToolkit REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

# A new operation is one folder, with its public header, and one line of ladders.def.
file(GLOB public_folders CONFIGURE_DEPENDS LIST_DIRECTORIES true include */include)
file(GLOB_RECURSE host_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.cpp)
file(GLOB_RECURSE cuda_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.cu)
add_library(kernelscope STATIC)
include(${PROJECT_SOURCE_DIR}/cmake/units.cmake)
add_in_units(kernelscope --pre-include ${cuda_files})
add_in_units(kernelscope --include ${host_files})
file(GENERATE OUTPUT units.txt CONTENT "$<JOIN:$<TARGET_PROPERTY:kernelscope,KERNELSCOPE_UNITS>,\n>\n")
add_library(kernelscope::kernelscope ALIAS kernelscope)
target_include_directories(kernelscope
  PUBLIC "$<BUILD_INTERFACE:${public_folders}>"
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_features(kernelscope PUBLIC cxx_std_20)
target_link_libraries(kernelscope PUBLIC CUDA::cudart_static PRIVATE OpenMP::OpenMP_CXX)
target_compile_options(kernelscope PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${OpenMP_CXX_FLAGS}>)
set_target_properties(kernelscope PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/kernelscope)
configure_file(${PROJECT_SOURCE_DIR}/cmake/kernelscope-config.cmake.in kernelscope-config.cmake @ONLY)
write_basic_package_version_file(kernelscope-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS kernelscope EXPORT kernelscope-targets COMPONENT library)
list(TRANSFORM public_folders APPEND /)
install(DIRECTORY ${public_folders} TYPE INCLUDE COMPONENT library)
install(EXPORT kernelscope-targets NAMESPACE kernelscope:: DESTINATION ${package_folder}
  COMPONENT library)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kernelscope-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/kernelscope-config-version.cmake
  DESTINATION ${package_folder} COMPONENT library)
