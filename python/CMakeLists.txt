# The extension module. pip builds it through pyproject.toml; for the tests it lies with the
# package's other files in the build folder's python/.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
  OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

# nanobind's own sources cannot be compiled together.
set(CMAKE_UNITY_BUILD OFF)
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp native/*.cu)
# The program's compiler and schedule of users' files. None of these needs another library.
set(app ${PROJECT_SOURCE_DIR}/app)
file(GLOB users_files CONFIGURE_DEPENDS ${app}/user_kernel/core/*.cpp)
nanobind_add_module(_native STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources} ${users_files}
  ${app}/base/text.cpp ${app}/code/assembly/symbols.cpp ${app}/code/driver/module.cpp)
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${app}/user_kernel/*.cuh)
list(TRANSFORM headers REPLACE "(.+)" "\\1;${PROJECT_SOURCE_DIR}/\\1")
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
embed_files(_native ${headers})
find_package(Iconv REQUIRED)
target_include_directories(_native PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(_native PRIVATE KERNELSCOPE_VERSION="${PROJECT_VERSION}"
  KERNELSCOPE_TOOLKIT_LIBRARIES="/usr/local/cuda/lib64")
target_link_libraries(_native PRIVATE kernelscope OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS} Iconv::Iconv)
# The process may hold another CUDA runtime, which must not meet the one that is linked in.
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_native PROPERTIES UNITY_BUILD ON CUDA_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/kernelscope)

if(SKBUILD)
  install(TARGETS _native LIBRARY DESTINATION kernelscope COMPONENT python)
else()
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} kernelscope/*.py)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/kernelscope)
  foreach(file IN LISTS files)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${CMAKE_CURRENT_BINARY_DIR}/${file} SYMBOLIC)
  endforeach()
endif()
