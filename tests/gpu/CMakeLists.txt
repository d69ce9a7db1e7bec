add_library(reference_cases STATIC cases.cpp variants.cpp)
target_link_libraries(reference_cases PUBLIC test_support kernelscope_presentation)

file(GLOB tests CONFIGURE_DEPENDS *_test.cpp *_test.cu)
list(FILTER tests EXCLUDE REGEX "opencv_test.cpp$")
add_executable(library_tests ${tests} count_nonzero.cu rig.cpp stack.cpp suite.cpp)
target_link_libraries(library_tests PRIVATE reference_cases)
# One process, because the versions of an operation share their reference's answers.
add_test(NAME library_tests COMMAND library_tests --gtest_brief=1)
set(without_avx2 "FastVersion.*_cpu")
if(KERNELSCOPE_SANITIZE)
  # This is where vectors of another width would overrun.
  set(without_avx2 "FastVersion.MatchesOnEachSideOfEveryTileAndVector/*_cpu")
endif()
add_test(NAME library_tests_without_avx2
  COMMAND library_tests --gtest_brief=1 --gtest_filter=${without_avx2})
# More threads than most machines have cores, so that images are cut at many seams.
set_tests_properties(library_tests library_tests_without_avx2 PROPERTIES
  ENVIRONMENT "OMP_NUM_THREADS=7")
set_property(TEST library_tests_without_avx2 APPEND PROPERTY ENVIRONMENT KERNELSCOPE_NO_AVX2=1)

# OpenCV is the outside judge of the references, which the sanitizers have seen by now.
if(KERNELSCOPE_SANITIZE)
  return()
endif()
# Debian's has no CMake configuration.
find_path(OPENCV_INCLUDE opencv2/imgproc.hpp PATH_SUFFIXES opencv4 opencv5 REQUIRED)
find_library(OPENCV_CORE opencv_core REQUIRED)
find_library(OPENCV_IMGPROC opencv_imgproc REQUIRED)
add_executable(opencv_tests opencv_test.cpp)
target_include_directories(opencv_tests SYSTEM PRIVATE ${OPENCV_INCLUDE})
target_link_libraries(opencv_tests
  PRIVATE reference_cases kernelscope_scenes ${OPENCV_IMGPROC} ${OPENCV_CORE})
add_test(NAME opencv_tests COMMAND opencv_tests --gtest_brief=1)
