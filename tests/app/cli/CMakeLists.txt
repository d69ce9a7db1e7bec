add_library(test_shell STATIC shell.cpp)
target_link_libraries(test_shell PUBLIC test_support kernelscope_measure kernelscope_recipes kernelscope_scenes)
target_compile_definitions(test_shell PRIVATE DEFAULT_PROGRAM="${PROJECT_BINARY_DIR}/kernelscope"
  TEST_PYTHON="${PROJECT_SOURCE_DIR}/.deps/test/bin/python")
add_dependencies(test_shell kernelscope_app)

file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(cli_tests ${tests})
target_link_libraries(cli_tests PRIVATE test_shell kernelscope_live reference_cases)
add_test(NAME cli_tests COMMAND cli_tests --gtest_brief=1 --gtest_filter=-Window.*)
add_test(NAME cli_window_tests COMMAND cli_tests --gtest_brief=1 --gtest_filter=Window.*)
set_tests_properties(cli_window_tests PROPERTIES LABELS window)

if(TARGET _native)
  target_compile_definitions(cli_tests PRIVATE PYTHON_PACKAGE="${PROJECT_BINARY_DIR}/python"
    PACKAGE_PYTHON="${Python_EXECUTABLE}")
  add_dependencies(cli_tests _native)
endif()

add_library(stand_in_egl_driver MODULE stand_in_egl_driver.cpp)
set_target_properties(stand_in_egl_driver PROPERTIES OUTPUT_NAME EGL_nvidia SUFFIX .so.0)
target_compile_definitions(cli_tests PRIVATE STAND_IN_EGL_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(cli_tests stand_in_egl_driver)
