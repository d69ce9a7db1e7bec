add_library(reference_cases STATIC any_operator.cpp cases.cpp settings.cpp)
target_link_libraries(reference_cases PUBLIC test_support)

add_executable(library_tests
  count_nonzero.cu errors_test.cpp huge_image_test.cpp known_answers_test.cpp rig.cpp
  same_bits_test.cpp suite.cpp)
target_link_libraries(library_tests PRIVATE reference_cases)
# One process, because the versions of an operation share their reference's answers.
add_test(NAME library_tests COMMAND library_tests --gtest_brief=1)
