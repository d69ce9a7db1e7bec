// From a user's .cu file to code for one GPU.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/user_kernel/kernel.hpp"

namespace kernelscope::user_kernel {

class Child;

struct Compilation : CompilerReport {
  SharedKernel kernel;  // the last rung, or null after an error
};

// Compiles with NVRTC in a child process, which stays warm between calls. Needs no GPU.
class Compiler {
 public:
  // `architecture` is 90 for sm_90.
  explicit Compiler(int architecture);
  ~Compiler();

  // A file that cannot be read and a missing NVRTC are diagnostics too.
  Compilation compile(const std::string& path, std::optional<std::string_view> text = {});

  // From any thread: fails the call in progress and all later ones.
  void shut_down();

 private:
  int architecture_;
  std::unique_ptr<Child> child_;
};

// For commands. Throws a KernelError that holds the compiler's log.
SharedKernel compile_or_throw(const std::string& path, int architecture);

}  // namespace kernelscope::user_kernel
