add_executable(io_tests
  fixtures.cpp formats_test.cpp bad_input_test.cpp real_files_test.cpp
  output_test.cpp drawing_test.cpp sequence_test.cpp text_test.cpp
  channels_test.cpp classes_test.cpp photos_test.cpp video_test.cpp)
target_link_libraries(io_tests PRIVATE
  kernelscope_scenes kernelscope_codecs nlohmann_json::nlohmann_json test_support)
add_test(NAME io COMMAND io_tests)
