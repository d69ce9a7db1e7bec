// kernelscope list: a line for each version.
#include <fmt/format.h>

#include <algorithm>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"

namespace kernelscope::cli {
namespace {

struct ListOptions {
  std::string operation;
  bool blocks = false;
};

std::string depth_note(const Version& version) {
  const bool is_left_behind = version.depth < find_version(version.operation, "tuned").depth;
  return is_left_behind ? " It takes only 8 bits." : "";
}

int list(const ListOptions& options) {
  std::vector<const Version*> listed;
  std::size_t operation_width = 0;
  std::size_t name_width = 0;
  for (const Operation operation : operations()) {
    if (!options.operation.empty() && find_operation(options.operation) != operation) continue;
    for (const Version* version : versions(operation)) {
      listed.push_back(version);
      operation_width = std::max(operation_width, name_of(operation).size());
      name_width = std::max(name_width, version->name.size());
    }
  }
  std::string text;
  for (const Version* version : listed) {
    text += fmt::format("{:<{}} {:<{}}  {:<6}  {}\n", name_of(version->operation), operation_width,
                        version->name, name_width,
                        version->on_gpu() ? to_text(version->blocks.preferred) : "CPU",
                        options.blocks ? version->blocks.describe()
                                       : std::string(version->summary) + depth_note(*version));
  }
  print_result(text);
  return exit_success;
}

}  // namespace

void add_list(Program& program) {
  const auto options = std::make_shared<ListOptions>();
  Command command = program.add(
      {"list", "List the versions, each with its block shape and its idea", {"", "canny --blocks"}},
      [options] { return list(*options); });
  command.optional_argument("OP", "One operation [all]", options->operation);
  command.flag("--blocks", "Show the block shapes that each accepts instead", options->blocks);
}

}  // namespace kernelscope::cli
