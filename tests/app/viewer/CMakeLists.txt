add_library(window_driver STATIC driver.cpp)
target_link_libraries(window_driver PUBLIC kernelscope_viewer)
target_compile_options(window_driver PRIVATE -O0)

file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(window_tests ${tests} stacks.cpp ../../released/window_test.cpp)
target_link_libraries(window_tests PRIVATE
  window_driver kernelscope_user_kernel_test_main test_shell GTest::gmock
  released_files nlohmann_json::nlohmann_json)
# Waiting for frames is all that these spend time on.
target_compile_options(window_tests PRIVATE -O0)
# On a display of their own, because they move its pointer and press its keys.
set(through_egl "Offscreen.TheCudaDevice*")
add_test(NAME window COMMAND xvfb-run --auto-servernum
  "--server-args=-screen 0 1920x1080x24 -noreset" $<TARGET_FILE:window_tests>
  "--gtest_filter=-${through_egl}")
# The longest, so it starts first.
set_tests_properties(window PROPERTIES LABELS window TIMEOUT 900 COST 1000)
# CUDA refuses textures from EGL in a process that has shared some from GLX.
add_test(NAME window_through_egl COMMAND window_tests "--gtest_filter=${through_egl}")
set_tests_properties(window_through_egl PROPERTIES LABELS window)

# Debian's Python, as its Selenium is the one that matches its Chromium.
add_test(NAME page COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider
  ${CMAKE_CURRENT_SOURCE_DIR}/../serve)
set_tests_properties(page PROPERTIES LABELS window
  ENVIRONMENT KERNELSCOPE_BUILD=${PROJECT_BINARY_DIR})

foreach(tool served_window window_bench window_screenshots)
  add_executable(${tool} ${tool}.cpp)
  target_link_libraries(${tool} PRIVATE window_driver)
  target_compile_options(${tool} PRIVATE -O0)
endforeach()
