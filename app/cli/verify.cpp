// kernelscope verify: compares versions with the reference.
#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/trial.hpp"
#include "app/pipeline/compare.hpp"
#include "app/pipeline/measure.hpp"

namespace kernelscope::cli {
namespace {

using pipeline::Settings;

struct VerifyOptions {
  // Odd sides leave a part of a tile at the right and at the bottom.
  TrialOptions trial{.subjects = {{1283, 719}, true}, .patience = pipeline::Seconds(60)};
  bool every_block = false;
};

// The cells that say how one version did.
Row check(pipeline::Chain& chain, const Settings& settings, const pipeline::Answer& expected,
          pipeline::Seconds patience) {
  try {
    pipeline::Deadline deadline(pipeline::version_of(settings), patience);
    const pipeline::Difference difference =
        pipeline::compare(pipeline::compute_answer(chain, settings, &deadline), expected);
    if (!difference.any()) return {{"result", "ok"}, {"differences", 0}};
    return {{"result", "differs"},
            {"differences", difference.count},
            {"row", difference.row},
            {"column", difference.column},
            {"note", difference.description}};
  } catch (const pipeline::Stopped&) {
    return {{"result", "unchecked"},
            {"note", fmt::format("gave up after {} s; raise --timeout", patience.count())}};
  }
}

std::vector<Settings> with_every_block(const std::vector<Settings>& ladder) {
  std::vector<Settings> all;
  for (Settings settings : ladder) {
    const Version& version = pipeline::version_of(settings);
    if (!version.on_gpu()) all.push_back(settings);
    for (const BlockShape block : pipeline::sweep_shapes(version.blocks)) {
      settings.block = block;
      all.push_back(settings);
    }
  }
  return all;
}

int verify(VerifyOptions& options) {
  Trial trial(options.trial);
  Table table(options.trial.format, identity_and({{"result", "result", 9},
                                                  {"differences", "", 0, 0},
                                                  {"row", "", 0, 0},
                                                  {"column", "", 0, 0},
                                                  {"note", " "}}));
  std::size_t checks = 0;
  std::size_t passes = 0;
  trial.for_each_subject(
      [&](const Subject& subject, const std::vector<Settings>& ladder, pipeline::Chain& chain) {
        table.caption(subject.describe());
        const pipeline::Answer expected = pipeline::reference_answer(chain, subject.settings);
        for (const Settings& settings : options.every_block ? with_every_block(ladder) : ladder) {
          Row row = check(chain, settings, expected, options.trial.patience);
          ++checks;
          if (row.at("result").text == "ok") ++passes;
          row.merge(identify(subject, settings));
          table.add(row);
        }
      });
  table.finish();
  print_detail(fmt::format("{} of {} equal the reference\n", passes, counted(checks, "result")));
  return passes == checks ? exit_success : exit_failure;
}

}  // namespace

void add_verify(Program& program) {
  const auto options = std::make_shared<VerifyOptions>();
  Command command = program.add({"verify",
                                 "Compare every version with the reference",
                                 {"all", "canny photo.jpg --low 20 --l2", "boxes mask.png",
                                  "sobel --kernel my_sobel.cu --every-block"}},
                                [options] { return verify(*options); });
  options->trial.add_to(command, "every version");
  command.flag("--every-block", "Try each block shape that sweep would", options->every_block);
}

}  // namespace kernelscope::cli
