#include "app/cli/users_files.hpp"

#include <fmt/format.h>

#include "app/user_kernel/operation.hpp"

namespace kernelscope::cli {

std::string describe_build(const user_kernel::File& file) {
  std::string text;
  for (const user_kernel::Entry& entry : file.entries)
    text += fmt::format("\n  {}: {}", entry.name, usage_text(entry));
  return text;
}

void require_operation(const user_kernel::Kernel& rung, Operation operation) {
  const Operation own = rung.version.operation;
  if (own == operation) return;
  throw ArgumentError(
      user_kernel::is_users(own)
          ? fmt::format(
                "{} is an operation of its own; give it in place of {}, or to `kernelscope run`",
                rung.file->path, name_of(operation))
          : fmt::format("{} is a kernel for {}, not for {}", rung.file->path, name_of(own),
                        name_of(operation)));
}

void require_gpu(const user_kernel::File& file, const GpuStartup& gpu) {
  if (!gpu.problem()) return;
  throw Error(
      fmt::format("{} compiles for sm_{}, but was not run: {}; this call needs a GPU, and "
                  "`kernelscope compile` none{}",
                  file.path, user_kernel::architecture_of(gpu.device()), gpu.problem()->message,
                  describe_build(file)));
}

}  // namespace kernelscope::cli
