// Users' files that several tests of the commands run.
#pragma once

#include <string>

namespace kernelscope::test {

// `body` may use x and y, which lie in `out`.
inline std::string users_file(const std::string& parameters, const std::string& body,
                              const std::string& description, const std::string& before = "") {
  return "#define KERNELSCOPE_FORMAT 2\n#include <kernelscope.cuh>\n" + before +
         "\n__global__ void kernel(" + parameters + R"() {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (out.contains(x, y)) { )" +
         body + " }\n}\nconstexpr void describe(ks::Operation& op) {\n" + description + "\n}\n";
}

// Of 16 bits: its input and a share of another.
inline std::string blend_file() {
  return users_file(
      "ks::Image<const ks::u16> in, ks::Image<const ks::u16> other, ks::Image<ks::u16> out, int "
      "share",
      "out(x, y) = (in(x, y) * (100 - share) + other(x, y) * share) / 100;",
      R"(auto in = op.input<ks::u16>();
         auto other = op.input<ks::u16>("other", in.width, in.height);
         auto share = op.whole("share", {0, 100, 50});
         auto out = op.output<ks::u16>(in.width, in.height);
         op.rung("first"); op.launch<kernel>({.over = out}, in, other, out, share);
         op.rung("second", "", {16, 4}); op.launch<kernel>({.over = out}, in, other, out, share);)");
}

// Its input, as it arrives.
inline std::string copy_file(const std::string& pixel) {
  return users_file("ks::Image<const P> in, ks::Image<P> out", "out(x, y) = in(x, y);",
                    R"(auto in = op.input<P>(); auto out = op.output<P>(in.width, in.height, {});
                       op.rung("only"); op.launch<kernel>({.over = out}, in, out);)",
                    "using P = " + pixel + ";");
}

// Each pixel four times.
inline std::string doubling_file() {
  return users_file(
      "ks::Image<const ks::u8> in, ks::Image<ks::u8> out", "out(x, y) = in(x / 2, y / 2);",
      R"(auto in = op.gray_input(); auto out = op.output<ks::u8>(2 * in.width, 2 * in.height);
                       op.rung("only"); op.launch<kernel>({.over = out}, in, out);)");
}

}  // namespace kernelscope::test
