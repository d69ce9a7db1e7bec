find_package(CUDAToolkit REQUIRED)
file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(trace_tests ${tests})
target_link_libraries(trace_tests PRIVATE
  kernelscope_measure kernelscope_recipes kernelscope_scenes kernelscope_user_kernel_test_main test_support GTest::gmock)
# conda-forge's toolkit folder has only a link to nvcc, and ptxas is beside the real one.
file(REAL_PATH ${CMAKE_CUDA_COMPILER} nvcc)
cmake_path(GET nvcc PARENT_PATH beside_nvcc)
find_program(KERNELSCOPE_PTXAS ptxas HINTS ${CUDAToolkit_BIN_DIR} ${beside_nvcc} REQUIRED)
target_compile_definitions(trace_tests PRIVATE KERNELSCOPE_PTXAS="${KERNELSCOPE_PTXAS}")
add_test(NAME trace_tests COMMAND trace_tests --gtest_brief=1)

add_executable(trace_bench trace_bench.cpp)
target_link_libraries(trace_bench PRIVATE kernelscope_measure kernelscope_recipes kernelscope_scenes)
