// A kernel from a cubin or from PTX, loaded for the current GPU.
#pragma once

#include <cuda.h>

#include <string>

#include "kernelscope/launch.hpp"

namespace kernelscope::driver {

class Module {
 public:
  // The runtime has started on this thread, so its context is current.
  Module(std::string code, const std::string& symbol);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  [[nodiscard]] const std::string& code() const { return code_; }

  // Allows it the grid's shared memory. Returns why it cannot be launched so, or nothing.
  [[nodiscard]] std::string fit(const Grid& grid) const;

  // `arguments` point to its parameters.
  void launch(const Grid& grid, void** arguments, Stream stream) const;

  [[nodiscard]] KernelFacts facts(const Grid& grid) const;

  // Where one of its __constant__ or __device__ variables lies on the GPU.
  [[nodiscard]] void* variable(const char* name) const;

 private:
  void load();
  [[nodiscard]] int attribute(CUfunction_attribute which) const;

  std::string code_;
  decltype(&cuLaunchKernel) launch_;  // looked up once, as launches are timed
  CUmodule module_ = nullptr;
  CUfunction function_ = nullptr;
};

// The name in PTX of one of this program's own kernels, as a Launch gives it.
std::string symbol_of(const void* kernel);

}  // namespace kernelscope::driver
