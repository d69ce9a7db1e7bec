find_package(CUDAToolkit REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB public_folders CONFIGURE_DEPENDS LIST_DIRECTORIES true include */include)
file(GLOB_RECURSE host_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.cpp)
file(GLOB_RECURSE cuda_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.cu)
include(${PROJECT_SOURCE_DIR}/cmake/units.cmake)

# What only the program needs lies in the operations' folders too, but is not installed.
set(only_for_program "/(presentation\\.cpp|views\\.cu)$")
if(KERNELSCOPE_BUILD_APP OR KERNELSCOPE_BUILD_TESTS)
  set(files ${host_files} ${cuda_files})
  list(FILTER files INCLUDE REGEX ${only_for_program})
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/)
  add_library(kernelscope_presentation STATIC ${files})
  target_link_libraries(kernelscope_presentation PUBLIC kernelscope_project)
  list(FILTER files INCLUDE REGEX "cu$")
  set_source_files_properties(${files} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
list(FILTER host_files EXCLUDE REGEX ${only_for_program})
list(FILTER cuda_files EXCLUDE REGEX ${only_for_program})

add_library(kernelscope STATIC)
add_in_units(kernelscope --pre-include 10 ${cuda_files})
add_in_units(kernelscope --include 4 ${host_files})
file(GENERATE OUTPUT units.txt CONTENT "$<JOIN:$<TARGET_PROPERTY:kernelscope,KERNELSCOPE_UNITS>,\n>\n")
add_library(kernelscope::kernelscope ALIAS kernelscope)
target_include_directories(kernelscope
  PUBLIC "$<BUILD_INTERFACE:${public_folders}>"
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_features(kernelscope PUBLIC cxx_std_20)
target_link_libraries(kernelscope PUBLIC CUDA::cudart_static PRIVATE OpenMP::OpenMP_CXX)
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
