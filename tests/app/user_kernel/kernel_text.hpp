// Small kernels for tests.
#pragma once

#include <string>

namespace kernelscope::user_kernel {

// A Sobel file whose `body`, which may use `job`, `x` and `y`, is on line 7.
inline std::string sobel_file(const std::string& body, const std::string& launch = "") {
  return "#define KERNELSCOPE_FORMAT 1\n"
         "#include <kernelscope.cuh>\n"
         "constexpr ks::Launch launch{" +
         launch +
         "};\n"
         "__global__ void kernel(ks::Sobel job) {\n"
         "  [[maybe_unused]] const int x = blockIdx.x * blockDim.x + threadIdx.x;\n"
         "  [[maybe_unused]] const int y = ks::block_row() * blockDim.y + threadIdx.y;\n" +
         body + "\n}\n";
}

}  // namespace kernelscope::user_kernel
