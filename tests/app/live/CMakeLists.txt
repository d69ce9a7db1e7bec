add_executable(live_tests depiction_test.cpp session_test.cpp)
target_link_libraries(live_tests PRIVATE test_support kernelscope_live)
add_test(NAME live_tests COMMAND live_tests --gtest_brief=1)
set_tests_properties(live_tests PROPERTIES LABELS threads)
