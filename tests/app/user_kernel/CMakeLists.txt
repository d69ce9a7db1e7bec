# Takes the place of GoogleTest's main() in a test program that compiles or runs users' kernels.
add_library(kernelscope_user_kernel_test_main OBJECT main.cpp)
target_link_libraries(kernelscope_user_kernel_test_main PUBLIC kernelscope_user_kernel GTest::gtest)

add_executable(user_kernel_tests compile_test.cpp describe_test.cpp input_test.cpp operation_test.cpp
  run_test.cpp schedule_test.cpp setup_test.cpp includes_test.cpp step_test.cpp)
target_link_libraries(user_kernel_tests PRIVATE
  kernelscope_user_kernel_test_main kernelscope_live test_support released_files GTest::gmock)
add_test(NAME user_kernel COMMAND user_kernel_tests)
