// kernelscope new-operation: writes a working operation to start your own from.
#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/user_kernel/starter.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope::cli {
namespace {

struct NewOperationOptions {
  std::string name;
  std::string folder = ".";
  std::string_view source = user_kernel::operation_source();
};

int new_operation(const NewOperationOptions& options) {
  std::string_view name = options.name;
  if (name.ends_with(".cu")) name.remove_suffix(3);
  if (name.empty() || name.find('/') != name.npos) {
    throw ArgumentError(
        fmt::format("'{}' is no name for a file; give a folder after the name", options.name));
  }
  print_result(user_kernel::write_source(options.source, name, options.folder) + '\n');
  return exit_success;
}

}  // namespace

void add_new_operation(Program& program) {
  const auto options = std::make_shared<NewOperationOptions>();
  Command command = program.add({"new-operation",
                                 "Write an operation of your own to edit, and print its path",
                                 {"sharpen", "turn kernels/ --example transpose"}},
                                [options] { return new_operation(*options); });
  command.required_argument("NAME", "It is written to NAME.cu", options->name);
  command.optional_argument("FOLDER", "Where to write it; no file is replaced [.]",
                            options->folder);
  command.option(
      "--example", "transpose|histogram|median|bilateral", "Start from a worked example",
      [options](const auto& text) { options->source = user_kernel::operation_source(text); });
}

}  // namespace kernelscope::cli
