find_package(GTest REQUIRED)

add_subdirectory(support)
add_subdirectory(gpu)
add_subdirectory(bench)
add_subdirectory(app/io)
add_subdirectory(app/user_kernel)
add_subdirectory(app/chain)
add_subdirectory(app/code)
add_subdirectory(app/trace)
add_subdirectory(app/live)
add_subdirectory(app/serve)
add_subdirectory(app/cli)
add_subdirectory(released)
add_subdirectory(setup)
add_test(NAME layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh)
# Optimising these costs far more time than it saves.
foreach(part io user_kernel chain code trace live serve cli)
  target_compile_options(${part}_tests PRIVATE -O0)
endforeach()
if(TARGET _native)
  add_test(NAME python_tests
    COMMAND ${Python_EXECUTABLE} -m pytest -q -rs -p no:cacheprovider
      ${CMAKE_CURRENT_SOURCE_DIR}/python ${CMAKE_CURRENT_SOURCE_DIR}/released)
  set_tests_properties(python_tests PROPERTIES ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;OMP_NUM_THREADS=3;OMP_WAIT_POLICY=passive")
endif()
# Software rendering is too slow under the sanitizers.
if(NOT KERNELSCOPE_SANITIZE)
  add_subdirectory(app/viewer)
endif()
