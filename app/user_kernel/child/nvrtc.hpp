// NVRTC, loaded when it is first needed.
#pragma once

#include <string>
#include <vector>

#include "app/user_kernel/protocol.hpp"

namespace kernelscope::user_kernel {

class Nvrtc {
 public:
  // Throws a KernelError that says how to get NVRTC if there is none.
  Nvrtc();

  // `folder` is searched for the file's own includes.
  [[nodiscard]] Build compile(int architecture, const std::string& name, const std::string& folder,
                              const std::string& source) const;

 private:
  // The newest architecture that it knows, up to the one given.
  [[nodiscard]] int nearest_architecture(int architecture) const;

  void* library_;
  std::vector<std::string> options_;
};

}  // namespace kernelscope::user_kernel
