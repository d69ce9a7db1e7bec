// Users' files of formats 1 and 2, as `new-kernel` and `new-operation` wrote them when released.
#include <fmt/format.h>

#include "app/user_kernel/compiler.hpp"
#include "tests/app/cli/shell.hpp"
#include "tests/released/files.hpp"

namespace kernelscope::test {
namespace {

class ReleasedKernel : public Shell, public testing::WithParamInterface<std::string> {
 protected:
  static std::string file() { return released_file("kernels/" + GetParam() + ".cu"); }
};

INSTANTIATE_TEST_SUITE_P(, ReleasedKernel,
                         testing::Values("gray", "blur", "sobel", "canny", "boxes", "threshold",
                                         "morph", "clean", "label"),
                         [](const auto& info) { return info.param; });

TEST_P(ReleasedKernel, CompilesWithoutAWordAsItsOperation) {
  const user_kernel::Compilation result = user_kernel::Compiler(90).compile(file());
  ASSERT_TRUE(result.kernel) << result.log;
  EXPECT_EQ(result.log, "");
  EXPECT_EQ(name_of(result.kernel->version.operation), GetParam());
}

TEST_P(ReleasedKernel, EqualsTheReferenceAndIsTimed) {
  SKIP_WITHOUT_GPU();
  write("mine.cu", read(file()));
  const std::string call =
      fmt::format("{} --kernel mine.cu --size 203x67 --weights fast --format csv {}", GetParam(),
                  GetParam() == "boxes" ? "" : "--blur 7 --threshold 99 --l2");
  EXPECT_EQ(records_of(succeeds("verify " + call).out).at(0)["result"], "ok");
  EXPECT_EQ(records_of(succeeds("bench --repeat 3 " + call).out).at(2)["samples"], "3");
}

class ReleasedOperation : public ReleasedKernel {};

INSTANTIATE_TEST_SUITE_P(, ReleasedOperation,
                         testing::Values("brighten", "transpose", "histogram", "median", "words"),
                         [](const auto& info) { return info.param; });

TEST_P(ReleasedOperation, CompilesWithoutAWord) {
  const user_kernel::Compilation result = user_kernel::Compiler(90).compile(file());
  ASSERT_TRUE(result.kernel) << result.log;
  EXPECT_EQ(result.log, "");
  EXPECT_GE(rungs_of(result.kernel).size(), 2U);
}

TEST_P(ReleasedOperation, HasRungsThatAgreeAndAreTimed) {
  SKIP_WITHOUT_GPU();
  write("mine.cu", read(file()));
  const std::string call = " mine.cu --size 203x67 --format csv";
  EXPECT_EQ(records_of(succeeds("verify" + call).out).back()["result"], "ok");
  EXPECT_EQ(records_of(succeeds("bench --repeat 3" + call).out).back()["samples"], "3");
}

}  // namespace
}  // namespace kernelscope::test
