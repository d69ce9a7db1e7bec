// kernelscope compile: says whether users' files compile, and runs nothing.
#include <fmt/format.h>

#include "app/cli/arguments/values.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/users_files.hpp"
#include "app/user_kernel/compiler.hpp"

namespace kernelscope::cli {
namespace {

struct CompileOptions {
  std::vector<std::string> paths;
  std::optional<int> architecture;
};

int compile(const CompileOptions& options) {
  if (options.paths.empty()) throw ArgumentError("there is nothing to compile; name a .cu file");
  const int architecture =
      options.architecture ? *options.architecture : user_kernel::architecture_of(0);
  user_kernel::Compiler compiler(architecture);
  int status = exit_success;
  for (const std::string& path : options.paths) {
    const user_kernel::Compilation result = compiler.compile(path);
    if (!result.log.empty()) print_detail(result.log + '\n');
    if (result.kernel) {
      print_result(fmt::format("{} compiles for sm_{}{}\n", path, architecture,
                               describe_build(*result.kernel->file)));
    } else {
      status = exit_failure;
    }
  }
  return status;
}

}  // namespace

void add_compile(Program& program) {
  const auto options = std::make_shared<CompileOptions>();
  Command command = program.add({"compile",
                                 "Check that .cu files of your own compile; needs no GPU",
                                 {"bilateral.cu", "kernels/*.cu --arch 86"}},
                                [options] { return compile(*options); });
  command.arguments("FILE", "Operations or kernels of your own", options->paths);
  command.option("--arch", "N",
                 fmt::format("The GPU to compile for, such as 86 for sm_86 [this machine's, or {}]",
                             user_kernel::architecture_without_gpu),
                 [options](const auto& text) { options->architecture = parse_int(text, 75, 999); });
}

}  // namespace kernelscope::cli
