add_executable(cli_tests
  shell.cpp batch_test.cpp boxes_test.cpp calls_test.cpp pictures_test.cpp trials_test.cpp)
target_link_libraries(cli_tests PRIVATE test_support kernelscope_pipeline kernelscope_io)
set_source_files_properties(shell.cpp PROPERTIES
  COMPILE_DEFINITIONS DEFAULT_PROGRAM="${PROJECT_BINARY_DIR}/kernelscope")
add_dependencies(cli_tests kernelscope_app)
add_test(NAME cli_tests COMMAND cli_tests --gtest_brief=1 --gtest_filter=-Window.*)
add_test(NAME cli_window_tests COMMAND cli_tests --gtest_brief=1 --gtest_filter=Window.*)
set_tests_properties(cli_window_tests PROPERTIES LABELS window)
