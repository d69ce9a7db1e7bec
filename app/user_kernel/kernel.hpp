// A user's file, compiled for one GPU, and its rungs.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "app/user_kernel/core/compiled_file.hpp"
#include "app/user_kernel/input.hpp"

namespace kernelscope::user_kernel {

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

// "24 registers, 4096 bytes of shared memory"
std::string usage_text(const Entry& entry);

// One good build. It stays in place because its rungs refer to it.
struct File : CompiledFile {
  explicit File(CompiledFile compiled) : CompiledFile(std::move(compiled)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  std::vector<Kernel> rungs;
  std::deque<std::string> rung_names;
};

// Gives the file its rungs, and returns the last.
SharedKernel with_rungs(CompiledFile compiled);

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
AnyView output_shape(const Kernel& kernel, const AnyView& given, const Values& values,
                     const FurtherInputs& further = {});

// Whether it reads a picture of more than 8 bits as it is.
bool takes_depth(const Kernel& kernel);

// All but the block shape and the multiprocessors. Throws a KernelError if an input is missing.
RunInputs inputs_for(const Kernel& kernel, const AnyView& given, const Values& values,
                     const FurtherInputs& further);

// Of a format that holds its output: .png, .tif, or .npy for an array.
std::string_view extension_for(const Kernel& kernel);

// Whether a `--kernel` argument is a file rather than the name of a version.
bool names_a_file(std::string_view kernel);

}  // namespace kernelscope::user_kernel
