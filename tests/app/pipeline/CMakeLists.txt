add_executable(pipeline_tests batch_test.cpp chain_test.cpp lanes_test.cpp meter_test.cpp
  pixels_test.cpp settings_test.cpp version_files_test.cpp)
target_link_libraries(pipeline_tests PRIVATE test_support kernelscope_batch)
add_test(NAME pipeline_tests COMMAND pipeline_tests --gtest_brief=1)
set_tests_properties(pipeline_tests PROPERTIES LABELS threads)
