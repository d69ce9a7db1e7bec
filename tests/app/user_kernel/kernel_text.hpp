// Small kernels for tests.
#pragma once

#include <string>

#include "app/user_kernel/compiler.hpp"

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

// A file in format 2 whose `kernels` are on line 3, and whose `description` starts on line 5.
inline std::string operation_file(const std::string& kernels, const std::string& description) {
  return "#define KERNELSCOPE_FORMAT 2\n"
         "#include <kernelscope.cuh>\n" +
         kernels + "\nconstexpr void describe(ks::Operation& op) {\n" + description + "\n}\n";
}

// The last rung, for an H100 unless told.
inline SharedKernel compiled(std::string_view text, int architecture = 90,
                             const std::string& path = "mine.cu") {
  const Compilation result = Compiler(architecture).compile(path, text);
  if (!result.kernel) throw KernelError(result.log);
  return result.kernel;
}

}  // namespace kernelscope::user_kernel
