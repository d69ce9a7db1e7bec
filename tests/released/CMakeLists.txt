# What has been released. What these tests expect never changes, and a case goes only with an
# upgrade step in CHANGELOG.md.
add_test(NAME released_commands
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/commands.sh $<TARGET_FILE:kernelscope_app>)

add_executable(released_program program_test.cpp)
target_link_libraries(released_program PRIVATE kernelscope::kernelscope GTest::gtest_main)
add_test(NAME released_program COMMAND released_program --gtest_brief=1)

add_library(released_files INTERFACE)
target_compile_definitions(released_files INTERFACE RELEASED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

add_executable(released_kernels kernels_test.cpp)
target_link_libraries(released_kernels PRIVATE
  released_files test_shell kernelscope_user_kernel_test_main)
add_test(NAME released_kernels COMMAND released_kernels --gtest_brief=1)
