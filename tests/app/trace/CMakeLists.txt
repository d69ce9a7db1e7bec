find_package(CUDAToolkit REQUIRED)
add_executable(trace_tests figures_test.cpp instrument_test.cpp run_test.cpp)
target_link_libraries(trace_tests PRIVATE
  kernelscope_pipeline kernelscope_user_kernel_test_main test_support GTest::gmock)
target_compile_definitions(trace_tests PRIVATE KERNELSCOPE_PTXAS="${CUDAToolkit_BIN_DIR}/ptxas")
add_test(NAME trace_tests COMMAND trace_tests --gtest_brief=1)

add_executable(trace_bench trace_bench.cpp)
target_link_libraries(trace_bench PRIVATE kernelscope_pipeline)
