// kernelscope verify: compares versions with the reference.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/trials/lineup.hpp"

namespace kernelscope::cli {
namespace {

struct VerifyOptions {
  // Odd sides leave a part of a tile at the right and at the bottom.
  LineupOptions lineup{
      .subjects = {{.generated_size = {1283, 719}, .every_id_width = true, .takes_batches = true}},
      .patience = Seconds(60)};
  bool every_block = false;
};

// The cells that say how one version did.
Row result_cells(const Trial& trial, Seconds patience) {
  if (trial.trouble == Trouble::too_slow) {
    return {{"result", "unchecked"},
            {"note", fmt::format("gave up after {} s; raise --timeout", patience.count())}};
  }
  if (!trial.check) return {{"result", "unchecked"}, {"note", trial.failure}};
  const Difference& difference = *trial.check;
  const bool is_reference = defines_the_answer(trial.settings);
  std::vector<std::string> notes{trial.faults()};
  if (is_reference && !trial.is_wrong())
    notes.insert(notes.begin(), "its runs agree with each other");
  if (trial.shared_check) std::ranges::copy(trial.shared_check->caveats, std::back_inserter(notes));
  std::erase(notes, "");
  Row row{{"result", result_of(trial, is_reference ? "reference" : "ok")},
          {"differences", difference.count}};
  if (difference.any()) row.insert({{"row", difference.row}, {"column", difference.column}});
  if (!notes.empty()) row.emplace("note", fmt::format("{}", fmt::join(notes, "; ")));
  return row;
}

std::vector<Trial> with_every_block(const std::vector<Trial>& ladder) {
  std::vector<Trial> all;
  for (const Trial& trial : ladder) {
    if (!trial.version().on_gpu()) all.push_back(trial);
    std::ranges::move(sweep_of(trial.settings), std::back_inserter(all));
  }
  return all;
}

int verify(VerifyOptions& options) {
  Lineup lineup(options.lineup);
  Printout table(options.lineup.format, identity_and({{"result", "result", 9},
                                                      {"differences", "", 0, 0},
                                                      {"row", "", 0, 0},
                                                      {"column", "", 0, 0},
                                                      {"note", " "}}));
  std::size_t checks = 0;
  std::size_t passes = 0;
  bool has_bad_reference = false;
  const int status =
      lineup.for_each_subject([&](const Subject& subject, auto& trials, Meter& meter) {
        table.caption(subject.describe());
        if (options.every_block) trials = with_every_block(trials);
        for (Trial& trial : trials) {
          meter.verify({&trial, 1}, {.patience = options.lineup.patience});
          meter.check_shared(trial, {.patience = options.lineup.patience});
          const bool agrees = trial.check && !trial.is_wrong();
          if (defines_the_answer(trial.settings)) {
            has_bad_reference |= !agrees;
          } else if (trial.trouble != Trouble::does_not_fit) {
            // A shape that the kernel rules out has no result to be right or wrong.
            ++checks;
            passes += agrees ? 1 : 0;
          }
          Row row = result_cells(trial, options.lineup.patience);
          row.merge(identify(subject, trial));
          table.add(row);
        }
      });
  table.finish();
  print_detail(checks == 0 ? "nothing was compared with the reference\n"
                           : fmt::format("{} of {} equal the reference\n", passes,
                                         counted(checks, "result")));
  if (has_bad_reference) print_notice("the reference gives no one answer, so it can judge no rung");
  return passes == checks && !has_bad_reference ? status : exit_failure;
}

}  // namespace

void add_verify(Program& program) {
  const auto options = std::make_shared<VerifyOptions>();
  Command command = program.add(
      {"verify",
       "Compare every version with the reference",
       {"all", "canny photo.jpg --low 20 --l2", "boxes mask.png", "all --batch 100 --size 37x21",
        "sobel --kernel my_sobel.cu --every-block", "median.cu photo.jpg --set size=7"}},
      [options] { return verify(*options); });
  options->lineup.add_to(command, "every version");
  command.flag("--every-block", "Try each block shape that sweep would", options->every_block);
}

}  // namespace kernelscope::cli
