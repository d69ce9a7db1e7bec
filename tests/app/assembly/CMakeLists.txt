add_executable(assembly_tests listing_test.cpp versions_test.cpp)
target_link_libraries(assembly_tests PRIVATE
  kernelscope_pipeline kernelscope_user_kernel_test_main GTest::gmock)
add_test(NAME assembly_tests COMMAND assembly_tests --gtest_brief=1)
