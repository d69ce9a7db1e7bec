# What to run and its results, for both front ends. A subfolder with a CMakeLists.txt is a library
# of its own.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(kernelscope_pipeline STATIC ${sources})
target_link_libraries(kernelscope_pipeline
  PUBLIC kernelscope_user_kernel fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE ${CMAKE_DL_LIBS})

add_subdirectory(assembly)
add_subdirectory(batch)
add_subdirectory(driver)
add_subdirectory(live)
add_subdirectory(trace)
