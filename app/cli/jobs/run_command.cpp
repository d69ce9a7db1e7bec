// kernelscope run: any chain, from its preset.
#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/cli/jobs/output_options.hpp"

namespace kernelscope::cli {
namespace {

// Which of the options apply is known only once the preset has been read.
struct RunOptions {
  std::string preset;
  std::string format;
  BoxesOptions table{.output = ""};
};

void refuse_if_given(Operation last, std::initializer_list<std::pair<const char*, bool>> options) {
  for (const auto& [option, is_given] : options) {
    if (is_given)
      throw ArgumentError(
          fmt::format("{} does not apply, as the chain ends in {}", option, name_of(last)));
  }
}

int run_preset(RunOptions& options) {
  BoxesOptions& table = options.table;
  table.job.chain.take_preset(options.preset);
  const Operation last = table.job.operation = table.job.chain.implied_operation().value();
  const bool gives_table = describe(last).output == Kind::table;
  const bool for_training = gives_table && !describe(last).has_sums;
  if (!for_training) {
    refuse_if_given(last, {{"--classes", !table.classes.empty()},
                           {"--classes-from-folders", table.classes_from_folders},
                           {"--class", table.only_class.has_value()},
                           {"--segmentation", table.segmentation != Segmentation::none},
                           {"--photo-ext", !table.photo_extension.empty()}});
  }
  if (!gives_table) {
    refuse_if_given(last, {{"--overlay", !table.overlay.empty()},
                           {"--summary", !table.summary.empty()},
                           {"--ignore", !table.ignored.empty()},
                           {"--photos", !table.photos.empty()}});
  }
  try {
    if (gives_table && !options.format.empty())
      take_table_format(table, options.format, for_training);
    if (!gives_table && !options.format.empty()) parse_image_format(options.format);
  } catch (const ArgumentError& error) {
    throw ArgumentError(fmt::format("--format: {}", error.what()));
  }
  if (!gives_table) return write_images({table.job, table.output, options.format});
  if (table.output.empty()) table.output = "-";
  return write_table(table);
}

}  // namespace

void add_run(Program& program) {
  const auto options = std::make_shared<RunOptions>();
  Command command =
      program.add({"run",
                   "Run any chain of steps, from a preset that the window saved",
                   {"count.json photos/ -o counts.csv", "smooth.json scan.png -o smooth.png"}},
                  [options] { return run_preset(*options); });
  command.required_argument("PRESET", "The chain, as a .json file", options->preset);
  command.option("-o,--output", "OUT", "As for the command of the chain's last step",
                 options->table.output);
  command.option("--format", "FORMAT", "Likewise: an image's format, or a table's",
                 options->format);
  command.option("--overlay", "FILE", "Draw a table's objects too; for several frames, a folder",
                 options->table.overlay);
  options->table.job.add_to(command, false);
  add_dataset_options(command, options->table, true);
}

}  // namespace kernelscope::cli
