add_executable(serve_tests messages_test.cpp patcher_test.cpp link_test.cpp)
target_link_libraries(serve_tests PRIVATE kernelscope_serve kernelscope_codecs test_support)
add_test(NAME serve COMMAND serve_tests --gtest_brief=1)
set_tests_properties(serve PROPERTIES LABELS threads)
