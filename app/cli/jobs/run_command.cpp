// kernelscope run: any chain from its preset, or a user's file.
#include <fmt/format.h>

#include "app/base/text.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/jobs/output_options.hpp"
#include "app/user_kernel/compiler.hpp"

namespace kernelscope::cli {
namespace {

// Which of the options apply is known only once the preset has been read.
struct RunOptions {
  std::string preset;
  std::string format;
  UsersChoices choices;
  BoxesOptions table{.output = ""};
};

void refuse_if_given(Operation last, std::initializer_list<std::pair<const char*, bool>> options) {
  for (const auto& [option, is_given] : options) {
    if (is_given)
      throw ArgumentError(
          fmt::format("{} does not apply, as the chain ends in {}", option, name_of(last)));
  }
}

void take_users_file(RunOptions& options, JobOptions& job, int device) {
  job.users_step = users_step(
      user_kernel::compile_or_throw(options.preset, user_kernel::architecture_of(device)));
  options.choices.apply_to(*job.users_step);
}

void take_preset(RunOptions& options, JobOptions& job, int device) {
  job.chain.take_preset(options.preset, device);
  std::vector<Step>& steps = job.chain.preset_chain()->steps;
  if (options.choices.any()) {
    if (std::ranges::count_if(steps, is_users, &Step::operation) != 1)
      throw ArgumentError("--set and --with need a chain with exactly one operation of your own");
    options.choices.apply_to(*std::ranges::find_if(steps, is_users, &Step::operation));
  }
  if (is_users(steps.back().operation())) job.users_step = steps.back();
}

int run_preset(RunOptions& options) {
  BoxesOptions& table = options.table;
  JobOptions& job = table.job;
  const bool is_code = lower_case(extension_of(options.preset)) == ".cu";
  (is_code ? take_users_file : take_preset)(options, job, job.version.device.value_or(0));
  const Operation last = job.operation =
      is_code ? job.users_step->operation() : job.chain.implied_operation().value();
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
                   "Run a chain that the window saved, or a .cu file of your own",
                   {"count.json photos/ -o counts.csv", "smooth.json scan.png -o smooth.png",
                    "bilateral.cu clip.mp4 -o frames/ --set space=2"}},
                  [options] { return run_preset(*options); });
  command.required_argument("PRESET",
                            "The chain, as a .json file; or your own operation, as a .cu file",
                            options->preset);
  command.option("-o,--output", "OUT", "As for the command of the chain's last step",
                 options->table.output);
  command.option("--format", "FORMAT", "Likewise: an image's format, or a table's",
                 options->format);
  command.option("--overlay", "FILE", "Draw a table's objects too; for several frames, a folder",
                 options->table.overlay);
  add_users_options(command, options->choices);
  options->table.job.add_to(command, false);
  add_dataset_options(command, options->table, true);
}

}  // namespace kernelscope::cli
