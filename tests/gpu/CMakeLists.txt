add_library(reference_cases STATIC any_operator.cpp cases.cpp settings.cpp)
target_link_libraries(reference_cases PUBLIC test_support)

add_executable(library_tests
  count_nonzero.cu errors_test.cpp huge_image_test.cpp known_answers_test.cpp rig.cpp
  same_bits_test.cpp suite.cpp)
target_link_libraries(library_tests PRIVATE reference_cases)
# One process, because the versions of an operation share their reference's answers.
add_test(NAME library_tests COMMAND library_tests --gtest_brief=1)
add_test(NAME library_tests_without_avx2
  COMMAND library_tests --gtest_brief=1 --gtest_filter=FastVersion.*_cpu)
# More threads than most machines have cores, so that images are cut at many seams.
set_tests_properties(library_tests library_tests_without_avx2 PROPERTIES
  ENVIRONMENT "OMP_NUM_THREADS=7;OMP_WAIT_POLICY=passive")
set_property(TEST library_tests_without_avx2 APPEND PROPERTY ENVIRONMENT KERNELSCOPE_NO_AVX2=1)
