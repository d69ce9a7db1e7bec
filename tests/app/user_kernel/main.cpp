// The main() of test programs that are their own children.
#include <gtest/gtest.h>

#include "app/user_kernel/serve.hpp"

int main(int argc, char** argv) {
  kernelscope::user_kernel::serve_if_child(argc, argv);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
