// A user's compiled code, loaded for the GPU.
#pragma once

#include <string>

struct CUlib_st;

namespace kernelscope::user_kernel {

class Module {
 public:
  Module(std::string code, const std::string& symbol);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  [[nodiscard]] const std::string& code() const { return code_; }

  // The runtime takes this wherever it takes the address of a __global__ function.
  [[nodiscard]] const void* kernel() const { return kernel_; }

 private:
  std::string code_;
  void* driver_;
  CUlib_st* library_ = nullptr;
  const void* kernel_ = nullptr;
};

}  // namespace kernelscope::user_kernel
