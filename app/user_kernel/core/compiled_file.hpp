// From a user's text to its code and its plan, with all that the compiler has to say.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/user_kernel/core/loaded_code.hpp"
#include "app/user_kernel/core/nvrtc.hpp"

namespace kernelscope::user_kernel {

// What to compile for, and to show the code of, where there is no GPU.
inline constexpr int architecture_without_gpu = 90;

// That GPU's, such as 90 for sm_90, or the one above. It makes no context there.
int architecture_of(int device);

// What the compiler says of one __global__ function.
struct Entry {
  std::string symbol = {};
  std::string name = {};  // "tiled<1>"
  // These are 0 where the driver compiles the PTX.
  int registers = 0;
  std::size_t shared_bytes = 0;  // static
  std::size_t local_bytes = 0;
};

struct CompiledFile {
  std::string path;
  std::string source;  // with no byte order mark, and lines that end in \n
  std::string ptx;
  std::string cubin;  // empty for a GPU that is newer than NVRTC
  int format = 0;
  Plan plan;
  Symbols symbols;
  std::vector<Entry> entries;  // of the plan's kernels

  [[nodiscard]] const std::string& code() const { return cubin.empty() ? ptx : cubin; }
  [[nodiscard]] std::string_view name() const {
    return std::string_view(path).substr(path.rfind('/') + 1);
  }
  // By the name that the file gives it. Throws an ArgumentError that lists the names.
  [[nodiscard]] int place_of_rung(std::string_view rung) const;
};

// Whether a path in its code's line table is the file's own.
bool is_own_file(const CompiledFile& file, std::string_view path);

struct Diagnostic {
  bool is_error = true;  // or a warning
  int line = 0;          // from 1; 0 if it is about the whole file
  std::string message;
};

struct CompilerReport {
  std::string source;  // what the lines refer to
  std::vector<Diagnostic> diagnostics;
  std::string log;  // the same for a terminal, with excerpts; empty if there is nothing to say
};

// As Nvrtc::compile() for some GPU, wherever that runs.
using Builder = std::function<Build(const std::string& name, const std::string& folder,
                                    const std::string& source)>;

// Reads the file unless its text is given, and hands it to `accept` if it is good. Whatever Error
// any of that throws is a diagnostic.
CompilerReport compile_with(const Builder& builder, const std::string& path,
                            std::optional<std::string_view> text,
                            const std::function<void(CompiledFile)>& accept);

}  // namespace kernelscope::user_kernel
