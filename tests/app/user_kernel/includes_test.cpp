// Code that was written for nvcc: its standard headers, and a kernel with no description.
#include <gmock/gmock.h>

#include "tests/app/user_kernel/kernel_text.hpp"

namespace kernelscope::user_kernel {
namespace {

using testing::HasSubstr;

std::string file_with(const std::string& headers, const std::string& value) {
  return headers + '\n' +
         operation_file(
             "__global__ void k(float* out) { *out = " + value + "; }",
             R"(op.gray_input(); auto out = op.array_output<float>(1, {}); op.rung("a"); op.launch<k>({}, out);)");
}

TEST(Includes, TheUsualOnesWorkAloneAndTogether) {
  Compiler compiler(90);
  std::string all;
  for (const auto& [header, value] :
       {std::pair<std::string, std::string>{"cfloat", "FLT_MAX"},
        {"float.h", "FLT_EPSILON"},
        {"climits", "INT_MAX / 1e9"},
        {"limits", "std::numeric_limits<float>::infinity()"},
        {"type_traits", "std::is_same_v<std::conditional_t<true, int, char>, int>"},
        {"assert.h", "(assert(out != nullptr), 1)"},
        {"cassert", "(assert(out != nullptr), 1)"},
        {"cmath", "std::exp(std::sqrt(*out))"},
        {"cstdint", "std::uint64_t{3} + int64_t{4}"},
        {"array", "std::array{1, 2}[1]"},
        {"utility", "std::pair(1, 2).first"}}) {
    all += "#include <" + header + ">\n";
    EXPECT_EQ(compiler.compile("mine.cu", file_with("#include <" + header + ">", value)).log, "")
        << header;
  }
  EXPECT_EQ(compiler.compile("mine.cu", file_with(all + "#include <cuda_fp16.h>", "FLT_MAX")).log,
            "");
}

TEST(Includes, OneOfTheHostsLibraryGetsAdviceOnItsLine) {
  const Compilation result = Compiler(90).compile("mine.cu", file_with("#include <vector>", "1"));
  ASSERT_EQ(result.diagnostics.size(), 1U) << result.log;
  EXPECT_EQ(result.diagnostics[0].line, 1);
  EXPECT_THAT(result.log, HasSubstr("none of the host's library"));
}

TEST(Includes, PlainCudaIsPointedToNewOperation) {
  const std::string kernel = "__global__ void k(float* out) { *out = 1; }\n";
  for (const std::string& source :
       {kernel, "#include <iostream>\n" + kernel, kernel + "int main() { k<<<1, 1>>>(nullptr); }"})
    EXPECT_THAT(Compiler(90).compile("mine.cu", source).log,
                HasSubstr("kernelscope new-operation"));
}

}  // namespace
}  // namespace kernelscope::user_kernel
