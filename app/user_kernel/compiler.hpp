// From a user's .cu file to code for one GPU.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/user_kernel/kernel.hpp"

namespace kernelscope::user_kernel {

class Child;

// Whether a path in its code's line table is the file's own.
bool is_own_file(const File& file, std::string_view path);

struct Diagnostic {
  bool is_error = true;  // or a warning
  int line = 0;          // from 1; 0 if it is about the whole file
  std::string message;
};

struct Compilation {
  SharedKernel kernel;  // the last rung, or null after an error
  std::string source;   // what the lines refer to
  std::vector<Diagnostic> diagnostics;
  std::string log;  // the same for a terminal, with excerpts; empty if there is nothing to say
};

// Compiles with NVRTC in a child process, which stays warm between calls. Needs no GPU.
class Compiler {
 public:
  // `architecture` is 90 for sm_90.
  explicit Compiler(int architecture);
  ~Compiler();

  // A file that cannot be read and a missing NVRTC are diagnostics too.
  Compilation compile_file(const std::string& path);
  Compilation compile(const std::string& path, std::string_view text);

  // From any thread: fails the call in progress and all later ones.
  void shut_down();

 private:
  int architecture_;
  std::unique_ptr<Child> child_;
};

// For commands. Throws a KernelError that holds the compiler's log.
SharedKernel compile_or_throw(const std::string& path, int architecture);

}  // namespace kernelscope::user_kernel
