// kernelscope new-kernel: writes a working kernel to start your own from.
#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/user_kernel/starter.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope::cli {
namespace {

struct NewKernelOptions {
  std::string operation;
  std::string folder = ".";
};

int new_kernel(const NewKernelOptions& options) {
  Operation operation = {};
  try {
    operation = find_operation(options.operation);
  } catch (const ArgumentError& error) {
    throw ArgumentError(fmt::format("{}; new-operation starts one of your own", error.what()));
  }
  print_result(user_kernel::write_starter(operation, options.folder) + '\n');
  return exit_success;
}

}  // namespace

void add_new_kernel(Program& program) {
  const auto options = std::make_shared<NewKernelOptions>();
  Command command =
      program.add({"new-kernel",
                   "Write a built-in operation as a .cu file to edit, and print its path",
                   {"sobel", "boxes kernels/"}},
                  [options] { return new_kernel(*options); });
  command.required_argument("OP", "Any operation but measure; see list", options->operation);
  command.optional_argument("FOLDER", "Where to write it; no file is replaced [.]",
                            options->folder);
}

}  // namespace kernelscope::cli
