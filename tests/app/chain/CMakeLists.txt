add_executable(chain_tests batch_test.cpp chain_test.cpp lanes_test.cpp launch_list_test.cpp meter_test.cpp
  pixels_test.cpp settings_test.cpp version_files_test.cpp)
target_link_libraries(chain_tests PRIVATE test_support GTest::gmock kernelscope_batch kernelscope_recipes)
add_test(NAME chain_tests COMMAND chain_tests --gtest_brief=1)
set_tests_properties(chain_tests PROPERTIES LABELS threads)
