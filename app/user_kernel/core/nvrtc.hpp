// NVRTC, loaded when it is first needed.
#pragma once

#include <string>
#include <vector>

namespace kernelscope::user_kernel {

// All but the log are empty after an error. The last two are mangled names, of what
// kernelscope_exports.cuh gives.
struct Build {
  std::string log;
  std::string ptx;
  std::string cubin;
  std::string declared;
  std::vector<std::string> symbols;
};

class Nvrtc {
 public:
  // Throws a KernelError that says how to get NVRTC if there is none. Those folders come first.
  explicit Nvrtc(const std::vector<std::string>& folders = {});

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
