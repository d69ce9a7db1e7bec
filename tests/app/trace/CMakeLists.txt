file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(trace_tests ${tests})
target_link_libraries(trace_tests PRIVATE
  kernelscope_measure kernelscope_recipes kernelscope_scenes kernelscope_user_kernel_test_main test_support GTest::gmock)
add_test(NAME trace_tests COMMAND trace_tests --gtest_brief=1)

add_executable(trace_bench trace_bench.cpp)
target_link_libraries(trace_bench PRIVATE kernelscope_measure kernelscope_recipes kernelscope_scenes)
