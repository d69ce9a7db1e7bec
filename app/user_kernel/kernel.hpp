// A user's file, compiled for one GPU, and its rungs.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "app/user_kernel/errors.hpp"
#include "app/user_kernel/plan.hpp"
#include "kernelscope/description.hpp"

namespace kernelscope::user_kernel {

// What to compile for, and to show the code of, where there is no GPU.
inline constexpr int architecture_without_gpu = 90;

struct File;

// One rung of a file.
struct Kernel {
  const File* file = nullptr;
  int rung = 0;
  // Like a built-in's. On a built-in operation's ladder it is named after the file: "my_sobel.cu".
  Version version = {};
};

// Keeps its whole file.
using SharedKernel = std::shared_ptr<const Kernel>;

// What the compiler says of one __global__ function.
struct Entry {
  std::string symbol = {};
  std::string name = {};  // "tiled<1>"
  // These are 0 where the driver compiles the PTX.
  int registers = 0;
  std::size_t shared_bytes = 0;  // static
  std::size_t local_bytes = 0;
};

// "24 registers, 4096 bytes of shared memory"
std::string usage_text(const Entry& entry);

// One good build. It stays in place because its rungs refer to it.
struct File {
  File() = default;
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  std::string path;
  std::string source;  // with no byte order mark, and lines that end in \n
  std::string ptx;
  std::string cubin;  // empty for a GPU that is newer than NVRTC
  int format = 0;
  Plan plan;
  std::vector<Entry> entries;  // of the plan's kernels
  std::vector<Kernel> rungs;
  std::deque<std::string> rung_names;

  [[nodiscard]] const std::string& code() const { return cubin.empty() ? ptx : cubin; }
  [[nodiscard]] std::string_view name() const {
    return std::string_view(path).substr(path.rfind('/') + 1);
  }
};

// Gives a file with a plan and entries its rungs, and returns the last.
SharedKernel with_rungs(std::shared_ptr<File> file);

// All those of its file, in order. None for null.
std::vector<SharedKernel> rungs_of(const SharedKernel& kernel);

// The rung of its file that has that version or that name, or null.
SharedKernel find_rung(const SharedKernel& kernel, const Version& version);
SharedKernel find_rung(const SharedKernel& kernel, std::string_view name);

// By the name that its file gives it. Throws an ArgumentError that lists the names.
SharedKernel named_rung(const SharedKernel& kernel, std::string_view name);

// What its kernels read when they are given such an image, and what they write. These have no
// memory. The output has no size for boxes, and throws a KernelError if it would have no pixels.
AnyView input_shape(const Kernel& kernel, const AnyView& given);
AnyView output_shape(const Kernel& kernel, const AnyView& given, const Values& values);

// Whether a `--kernel` argument is a file rather than the name of a version.
bool names_a_file(std::string_view kernel);

}  // namespace kernelscope::user_kernel
