// kernelscope verify: compares versions with the reference, or with an answer from elsewhere.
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
  std::string expected = {};
};

// The cells that say how one version did.
Row result_cells(const Trial& trial, Seconds patience, bool is_reference) {
  if (trial.trouble == Trouble::too_slow) {
    return {{"result", "unchecked"},
            {"note", fmt::format("gave up after {} s; raise --timeout", patience.count())}};
  }
  if (!trial.check) return {{"result", "unchecked"}, {"note", trial.failure}};
  const Difference& difference = *trial.check;
  std::vector<std::string> notes{trial.faults()};
  if (is_reference && !trial.is_wrong())
    notes.insert(notes.begin(), "its runs agree with each other");
  if (!difference.any() && difference.largest_error > 0)
    notes.push_back(
        fmt::format("within the tolerance; the largest error is {:.4g}", difference.largest_error));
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

std::optional<OutsideAnswer> read_expected(const VerifyOptions& options, const Subject& subject) {
  if (options.expected.empty()) return std::nullopt;
  const Kind kind = kind_after(subject.settings, subject.settings.last().id());
  if (kind == Kind::table)
    throw ArgumentError(
        fmt::format("--expect takes an image or an array, and {} gives a table", subject.name));
  return OutsideAnswer{options.expected,
                       io::read_values(options.expected, kind == Kind::ids ? io::Content::mask
                                                                           : io::Content::picture)};
}

int verify(VerifyOptions& options) {
  const SubjectOptions& subjects = options.lineup.subjects;
  if (!options.expected.empty() && (subjects.is_all() || subjects.is_batch()))
    throw ArgumentError(
        "--expect is the answer of one operation on one image; leave out all or --batch");
  Lineup lineup(options.lineup);
  Printout table(options.lineup.format, identity_and({{"result", "result", 9},
                                                      {"differences", "", 0, 0},
                                                      {"row", "", 0, 0},
                                                      {"column", "", 0, 0},
                                                      {"note", " "}}));
  std::size_t checks = 0;
  std::size_t passes = 0;
  bool has_bad_reference = false;
  bool is_exact = true;
  const int status =
      lineup.for_each_subject([&](const Subject& subject, auto& trials, Meter& meter) {
        table.caption(subject.describe());
        const std::optional<OutsideAnswer> outside = read_expected(options, subject);
        if (options.every_block) trials = with_every_block(trials);
        for (Trial& trial : trials) {
          const TimingOptions timing{.patience = options.lineup.patience};
          outside ? meter.check_against(*outside, trial, timing)
                  : meter.verify({&trial, 1}, timing);
          meter.check_shared(trial, timing);
          const bool is_reference = !outside && defines_the_answer(trial.settings);
          const bool agrees = trial.check && !trial.is_wrong();
          if (is_reference) {
            has_bad_reference |= !agrees;
          } else if (trial.trouble != Trouble::does_not_fit) {
            // A shape that the kernel rules out has no result to be right or wrong.
            ++checks;
            passes += agrees ? 1 : 0;
          }
          is_exact &= !agrees || trial.check->largest_error == 0;
          Row row = result_cells(trial, options.lineup.patience, is_reference);
          row.merge(identify(subject, trial));
          table.add(row);
        }
      });
  table.finish();
  const std::string judge = options.expected.empty() ? "the reference" : options.expected;
  print_detail(checks == 0 ? fmt::format("nothing was compared with {}\n", judge)
                           : fmt::format("{} of {} {} {}\n", passes, counted(checks, "result"),
                                         is_exact ? "equal" : "agree with", judge));
  if (has_bad_reference) print_notice("the reference gives no one answer, so it can judge no rung");
  return passes == checks && !has_bad_reference ? status : exit_failure;
}

}  // namespace

void add_verify(Program& program) {
  const auto options = std::make_shared<VerifyOptions>();
  Command command =
      program.add({"verify",
                   "Compare every version with the reference",
                   {"all", "canny photo.jpg --low 20 --l2", "boxes mask.png",
                    "all --batch 100 --size 37x21", "sobel --kernel my_sobel.cu --every-block",
                    "median.cu photo.jpg --set size=7 --expect scipy.npy"}},
                  [options] { return verify(*options); });
  options->lineup.add_to(command, "every version");
  command.option("--expect", "FILE", "Judge every version by this image or .npy, made elsewhere",
                 options->expected);
  command.flag("--every-block", "Try each block shape that sweep would", options->every_block);
}

}  // namespace kernelscope::cli
