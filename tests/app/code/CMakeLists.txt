add_executable(code_tests listing_test.cpp versions_test.cpp)
target_link_libraries(code_tests PRIVATE
  kernelscope_measure kernelscope_user_kernel_test_main GTest::gmock)
add_test(NAME code_tests COMMAND code_tests --gtest_brief=1)
