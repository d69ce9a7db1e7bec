#include "app/cli/trials/lineup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/cli/arguments/values.hpp"
#include "app/cli/console.hpp"
#include "app/cli/users_files.hpp"
#include "app/user_kernel/compiler.hpp"

namespace kernelscope::cli {

void LineupOptions::add_to(Command& command, const std::string& default_kernels) {
  subjects.add_arguments(command);
  command.option("--format", "table|csv|json", "How to print the rows [table]",
                 [this](const auto& text) {
                   format = parse_choice<TableFormat>(text, {{"table", TableFormat::table},
                                                             {"csv", TableFormat::csv},
                                                             {"json", TableFormat::json}});
                 });
  command.option(
      "--timeout", "SECONDS",
      fmt::format("Give up on a GPU version if one run takes longer [{}]", patience.count()),
      [this](const auto& text) {
        patience = Seconds(parse_number(text));
        if (patience.count() <= 0) refuse_value(text, "above 0");
      });
  version.add_to(command,
                 fmt::format("Versions, with commas between, or a .cu file of your own [{}]",
                             default_kernels));
  command.option("--only", "gpu|cpu", "Leave out the other versions", [this](const auto& text) {
    only = parse_choice<Memory>(text, {{"gpu", Memory::device}, {"cpu", Memory::host}});
  });
  subjects.add_options(command);
  command.section("OPTIONS");
}

Lineup::Lineup(LineupOptions& options, std::vector<std::string> beside_file) : options_(options) {
  if (options.subjects.is_file() || user_kernel::names_a_file(options.version.kernel)) {
    take_file(std::move(beside_file));
  } else {
    operations_ = options.subjects.operations();
    if (!options.version.kernel.empty()) names_ = split_list(options.version.kernel);
    check_names();
  }
  check_block();
  if (chooses_any(Memory::device)) start_gpu();
  // A preset may hold a user's step. Its process starts only if it does.
  if (!runner_) runner_.emplace(options.version.device.value_or(0), options.patience);
}

// Its errors are worth knowing anywhere, so it is compiled with or without a GPU.
void Lineup::take_file(std::vector<std::string> beside_file) {
  SubjectOptions& subjects = options_.subjects;
  const std::string& kernel = options_.version.kernel;
  if (subjects.is_file() && user_kernel::names_a_file(kernel)) {
    throw ArgumentError(
        fmt::format("{} is a file already, so --kernel names its rungs", subjects.target()));
  }
  if (!subjects.is_file()) operations_ = subjects.operations();
  if (subjects.is_chain()) {
    throw ArgumentError("a kernel of your own runs alone; name its operation in place of chain");
  }
  if (subjects.is_batch() || subjects.is_sam()) {
    throw ArgumentError(
        "a kernel of your own takes one image of one operation; leave out --batch or sam");
  }
  startup_.emplace(options_.version.device);
  int architecture = user_kernel::architecture_without_gpu;
  if (!startup_->problem() && startup_->use(true)) {
    runner_.emplace(startup_->device(), options_.patience);
    runner_->warm_up();
    architecture = current_device().architecture;
  }
  file_ =
      user_kernel::compile_or_throw(subjects.is_file() ? subjects.target() : kernel, architecture);
  const Operation operation = file_->version.operation;
  rungs_ = rungs_of(file_);
  subjects.expect_rungs_of(file_);
  names_ = std::move(beside_file);
  if (subjects.is_file() || subjects.is_all()) {
    subjects.take_file(file_);
    operations_ = subjects.is_file() ? subjects.operations() : std::vector{operation};
  } else {
    require_operation(*file_, operations_.front());
  }
  if (subjects.is_file() && !kernel.empty()) choose_rungs(kernel);
}

void Lineup::choose_rungs(const std::string& names) {
  std::vector<SharedKernel> wanted;
  for (const std::string& name : split_list(names)) wanted.push_back(named_rung(file_, name));
  std::erase_if(rungs_, [&](const auto& rung) { return std::ranges::count(wanted, rung) == 0; });
}

bool Lineup::is_chosen(const Version& version) const {
  if (options_.only && version.memory != *options_.only) return false;
  if (names_.empty()) return !has_file();
  return std::ranges::find(names_, version.name) != names_.end();
}

std::vector<const Version*> Lineup::chosen_versions(Operation operation) const {
  std::vector<const Version*> chosen;
  for (const Version* version : versions(operation)) {
    if (is_chosen(*version)) chosen.push_back(version);
  }
  for (const SharedKernel& rung : rungs_) chosen.push_back(&rung->version);
  return chosen;
}

bool Lineup::chooses_any(Memory memory) const {
  return std::ranges::any_of(operations_, [&](Operation operation) {
    return std::ranges::count(chosen_versions(operation), memory, &Version::memory) > 0;
  });
}

void Lineup::check_names() const {
  for (const std::string& name : names_) {
    if (operations_.size() == 1) static_cast<void>(find_version(operations_.front(), name));
    const bool is_known = std::ranges::any_of(operations_, [&](Operation operation) {
      return std::ranges::count(versions(operation), name, &Version::name) > 0;
    });
    if (!is_known) {
      throw ArgumentError(
          fmt::format("no operation has a version '{}'; see `kernelscope list`", name));
    }
  }
  if (!chooses_any(Memory::host) && !chooses_any(Memory::device)) {
    throw ArgumentError(
        fmt::format("this call is for {} versions, and --kernel names none; see `kernelscope list`",
                    options_.only == Memory::host ? "CPU" : "GPU"));
  }
}

// Among several versions, those that refuse the shape are passed over, unless all do.
void Lineup::check_block() const {
  if (!options_.version.block) return;
  const Version* last = nullptr;
  for (const Operation operation : operations_) {
    for (const Version* version : chosen_versions(operation)) {
      if (version->blocks.accepts(*options_.version.block)) return;
      last = version;
    }
  }
  if (last == nullptr) return;
  if (last->on_gpu()) {
    validate(*last, *options_.version.block);
  } else {
    pass_over_block(*last, *options_.version.block);
  }
}

void Lineup::start_gpu() {
  if (!startup_) startup_.emplace(options_.version.device);
  if (has_file()) require_gpu(*file_->file, *startup_);
  // --kernel cpu, which use() would suggest, is no way out for this.
  if (options_.only && startup_->problem()) {
    throw Error(startup_->problem()->message + "; this call needs a GPU");
  }
  // A GPU that could work must not pass for verified.
  const bool is_broken = startup_->problem() && !startup_->problem()->absent;
  if (startup_->use(is_broken || !names_.empty())) {
    stream_ = make_stream();
  } else {
    print_notice(startup_->problem()->message + "; the GPU versions are left out");
  }
}

std::vector<Trial> Lineup::ladder_of(const Subject& subject) const {
  const Settings& base = subject.settings;
  const Operation operation = base.last().operation();
  const std::optional<BlockShape> block = options_.version.block;
  std::vector<Trial> ladder;
  for (const Version* version : chosen_versions(operation)) {
    if (version->on_gpu() && !stream_) continue;
    // One that was asked for by name is refused when it runs.
    if (names_.empty() && is_too_shallow(*version, base, base.last().id(), subject.input.pixels)) {
      print_notice(fmt::format("{} {} is left out: it takes only 8 bits", name_of(operation),
                               version->name));
      continue;
    }
    if (version->on_gpu() && block && !version->blocks.accepts(*block)) {
      print_notice(fmt::format("{} {} is left out: it takes {}", name_of(operation), version->name,
                               version->blocks.describe()));
      continue;
    }
    ladder.push_back({with_version(base, *version, file_)});
    if (version->on_gpu()) ladder.back().settings.last().block = block;
  }
  return ladder;
}

int Lineup::for_each_subject(const Visit& visit) {
  std::set<std::string> failures;
  for (const Operation operation : operations_) {
    if (chosen_versions(operation).empty()) continue;
    options_.subjects.for_each(operation, [&](const Subject& subject) {
      Chain chain(stream_.get(), &*runner_);
      Meter meter(chain);
      meter.load(subject.input);
      std::vector<Trial> trials = ladder_of(subject);
      if (!trials.empty()) visit(subject, trials, meter);
      // A shape that does not fit is a failure only where the kernel ran at no other.
      const bool ran = std::ranges::any_of(trials, [](const Trial& trial) {
        return trial.settings.last().user_kernel && trial.trouble == Trouble::none;
      });
      for (const Trial& trial : trials) {
        const bool failed =
            trial.trouble == Trouble::failed || (trial.trouble == Trouble::does_not_fit && !ran);
        if (trial.measured && trial.is_wrong()) {
          const std::string wrong =
              fmt::format("{} is wrong when it is timed", trial.version().name);
          if (failures.insert(wrong).second) print_notice(wrong + ": " + trial.check->description);
        }
        if (failed && failures.insert(trial.failure).second) print_notice(trial.failure);
      }
    });
  }
  return failures.empty() ? exit_success : exit_failure;
}

Row identify(const Subject& subject, const Trial& trial) {
  const Version& version = trial.version();
  Row row{{"op", subject.name},
          {"kernel", version.name},
          {"width", subject.input.pixels.size.width},
          {"height", subject.input.pixels.size.height},
          {"batch", subject.input.pixels.count}};
  if (version.on_gpu()) row.emplace("block", to_text(trial.block()));
  if (subject.is_sam) return row;
  if (trial.settings.reads_ids() || describe(version.operation).inputs.front() == Kind::ids) {
    row.emplace("id_bits",
                trial.settings.reads_ids() ? 8 * subject.input.pixels.pixel_bytes() : 32);
  }
  if (!trial.settings.reads_ids()) row.emplace("bits", subject.bits());
  return row;
}

std::string_view result_of(const Trial& trial, std::string_view if_right) {
  if (trial.check->any()) return "differs";
  if (!trial.is_wrong()) return if_right;
  return trial.shared_check->has(trace::Hazard::Kind::race) ? "race" : "unwritten";
}

std::vector<Field> identity_and(const std::vector<Field>& more) {
  std::vector<Field> columns{{"op", "op", 10},    {"kernel", "kernel", 18}, {"block", "block", 6},
                             {"width", "", 0, 0}, {"height", "", 0, 0},     {"id_bits", "", 0, 0},
                             {"batch", "", 0, 0}, {"bits", "", 0, 0}};
  columns.insert(columns.end(), more.begin(), more.end());
  return columns;
}

}  // namespace kernelscope::cli
