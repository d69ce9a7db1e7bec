#!/usr/bin/env bash
# Which architectures CMake builds for.
#
# usage: tests/setup/architectures_test.sh CMAKE
# shellcheck source=tests/setup/harness.sh
source "$(dirname "$0")/harness.sh"
cmake=$(command -v "$1")

# expect_choice CUDA GPUS ARCHITECTURES
expect_choice() {
  machine_cuda "$1"
  cat > choose.cmake << END
cmake_minimum_required(VERSION 3.25)
include("$checkout/cmake/cuda_architectures.cmake")
kernelscope_choose_architectures(chosen nvcc)
message("chose [\${chosen}]")
END
  run env GPUS="$2" "$cmake" -P choose.cmake
  expect_status 0
  expect said "chose [$3]"
}

test_without_a_gpu() {
  expect_choice 13.0 '' '90;80;75-virtual'
  expect said Warning 0
}

test_each_known_card_gets_its_own_code() {
  expect_choice 12.8 '12.0 7.5 12.0' '120;75'
  expect said Warning 0
}

test_a_card_too_new_gets_the_nearest_ptx() {
  expect_choice 12.4 12.0 90-virtual
  expect said "too old for a GPU here (sm_120)"
  expect_choice 13.0 10.3 100-virtual
}

test_a_card_too_old_is_left_out_with_the_reason() {
  expect_choice 12.4 6.1 '90;80;75-virtual'
  expect said "is sm_61, and Kernelscope's kernels need sm_75"
  expect_choice 13.0 '7.0 8.6' 86
}

run_tests
