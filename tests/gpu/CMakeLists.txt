add_library(any_operator STATIC any_operator.cpp)
target_link_libraries(any_operator PUBLIC kernelscope_internal)
set_target_properties(any_operator PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(reference_cases STATIC cases.cpp settings.cpp)
target_link_libraries(reference_cases PUBLIC any_operator test_support)

add_executable(library_tests
  count_nonzero.cu direction_test.cu errors_test.cpp huge_image_test.cpp known_answers_test.cpp rig.cpp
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

# OpenCV is the outside judge of the references. Debian's has no CMake configuration.
find_path(OPENCV_INCLUDE opencv2/imgproc.hpp PATH_SUFFIXES opencv4 opencv5 REQUIRED)
find_library(OPENCV_CORE opencv_core REQUIRED)
find_library(OPENCV_IMGPROC opencv_imgproc REQUIRED)
add_executable(opencv_tests opencv_test.cpp)
target_include_directories(opencv_tests SYSTEM PRIVATE ${OPENCV_INCLUDE})
target_link_libraries(opencv_tests
  PRIVATE reference_cases kernelscope_io ${OPENCV_IMGPROC} ${OPENCV_CORE})
add_test(NAME opencv_tests COMMAND opencv_tests --gtest_brief=1)
