#include "app/cli/jobs/file_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <utility>

#include "app/base/text.hpp"
#include "app/cli/arguments/values.hpp"
#include "app/cli/console.hpp"
#include "app/cli/users_files.hpp"
#include "app/io/output/write.hpp"
#include "app/user_kernel/compiler.hpp"

namespace kernelscope::cli {

// Nothing else stops a user's kernel that never ends.
constexpr Seconds patience_with_a_frame{60};

Usage usage_of(Operation operation) {
  const auto& examples = presentation_of(operation).examples;
  return {std::string(name_of(operation)),
          std::string(describe(operation).summary),
          {examples.begin(), examples.end()}};
}

void JobOptions::add_to(Command& command, bool with_steps) {
  command.arguments("INPUT", "Images, videos, or folders of them", paths);
  command.flag("-q,--quiet", "Print no launch configuration, timings or progress", quiet);
  if (with_steps) chain.add_to(command, {&operation, 1});
  if (with_steps && describe(operation).output == Kind::table)
    chain.add_table_options(command, describe(operation).has_sums);
  version.add_to(command, with_steps ? "A version from `kernelscope list`, or a .cu file of your "
                                       "own [tuned, or cpu with no GPU]"
                                     : "The last step's version or rung [tuned; a file's last]");
  add_read_options(command, read, !with_steps || takes_ids(operation));
  command.flag("-r,--recursive", "Read subfolders too, and mirror them in the output", recursive);
  command.option("--list", "FILE", "Read more inputs from a file, one a line; - is standard input",
                 list);
  command.flag("--skip-existing", "Resume: skip the frames that were done with these settings",
               skip_existing);
  command.option("-j,--jobs", "N", "Frames in work at once [one a core]",
                 [this](const auto& text) { jobs = parse_int(text, 1, 1024); });
}

std::string_view JobOptions::usual_extension() const {
  if (is_users(operation)) return extension_for(*users_step.value().user_kernel);
  return describe(operation).output == Kind::distance ? ".tif" : ".png";
}

FileJob::FileJob(const JobOptions& options, const std::vector<OutputPlace>& outputs)
    : options_(options) {
  if (options.paths.empty() && options.list.empty()) {
    throw ArgumentError("there is no input; name a file or a folder, or add --list FILE");
  }
  std::vector<Step> known;
  if (options.users_step) known.push_back(*options.users_step);
  const CommandSteps steps = options.chain.steps_for(options.operation, known);
  plan = {.settings = steps.chain,
          .read = reading_for(options.chain.reading(options.read), steps.chain),
          .crop = options.chain.crop(),
          .reports_launches = !options.quiet,
          .jobs = options.jobs,
          .for_ids = steps.for_ids,
          .merging_option = steps.merging_option};
  plan.read.shares_channel = describe(options.operation).inputs.back() == Kind::intensity;
  plan.read.mask_use = steps.mask_use;
  if ((options.read.range || options.read.to_bytes != io::ToBytes::never) &&
      steps.mask_use == io::MaskUse::foreground)
    throw ArgumentError("--range maps a picture, which needs a level; add --threshold");
  const bool may_split = describe(options.operation).has_sums && !splits(plan.settings) &&
                         steps.mask_use == io::MaskUse::ids_unless_picture &&
                         background_of(plan.settings).has_value();
  StepOptions splitting = steps.options;
  splitting.splits = true;
  if (may_split) plan.for_black_and_white = command_settings(options.operation, splitting);
  options.chain.tell_of_unused(plan.for_black_and_white.value_or(plan.settings));
  sources.add(options.chain.preset_path());
  choose_version();
  if (runs_users_kernel(plan.settings)) start_users_kernels();
  if (gpu_ && plan.stand_in != CpuStandIn::until_gpu_is_ready) gpu_->start();
  find_inputs(outputs);
  if (gpu_ && is_one_image && plan.reports_launches) gpu_->start();
}

void FileJob::choose_version() {
  const VersionOptions& wanted = options_.version;
  const Settings given = plan.settings;
  SharedKernel rung = given.last().user_kernel;
  if (user_kernel::names_a_file(wanted.kernel) && !rung) {
    rung = user_kernel::compile_or_throw(wanted.kernel,
                                         user_kernel::architecture_of(wanted.device.value_or(0)));
    require_operation(*rung, given.last().operation());
  } else if (rung && !wanted.kernel.empty()) {
    rung = named_rung(rung, wanted.kernel);
  }
  const Version& version = rung ? rung->version
                                : find_version(given.last().operation(),
                                               wanted.kernel.empty() ? "tuned" : wanted.kernel);
  plan.settings = with_version(given, version, rung);
  for (const Step& step : std::span(given.steps).first(given.steps.size() - 1)) {
    if (step.user_kernel) plan.settings[step.id()] = step;
  }
  plan.settings.last().block = settled_block(version, wanted.block);
  for (std::optional<Settings>* other : {&plan.for_black_and_white, &plan.for_ids}) {
    if (!*other) continue;
    (*other)->memory = plan.settings.memory;
    (*other)->last() = plan.settings.last();
  }
  if (wanted.kernel.empty() && !wanted.device) {
    plan.stand_in = wanted.block ? CpuStandIn::without_gpu : CpuStandIn::until_gpu_is_ready;
  }
  if (version.on_gpu()) {
    plan.gpu = &gpu_.emplace(wanted.device);
    if (!has_gpu_driver()) static_cast<void>(gpu_->problem());
  }
}

void FileJob::start_users_kernels() {
  require_inputs(plan.settings);
  plan.read = reading_for(plan.read, plan.settings);
  plan.stand_in = CpuStandIn::never;
  if (!gpu_) gpu_.emplace(options_.version.device);
  for (const Step& step : plan.settings.steps) {
    if (!step.user_kernel) continue;
    require_gpu(*step.user_kernel->file, *gpu_);
    sources.add(step.user_kernel->file->path);
    for (const auto& [name, input] : step.with) sources.add(input->path);
  }
  plan.runner = &runner_.emplace(gpu_->device(), patience_with_a_frame);
  runner_->warm_up();
}

std::vector<std::string> FileJob::read_paths() {
  std::vector<std::string> paths;
  const auto add_list = [&](const std::string& list) {
    const std::vector<std::string> listed = io::read_path_list(list);
    paths.insert(paths.end(), listed.begin(), listed.end());
    sources.add(list == "-" ? "/dev/stdin" : list);
  };
  for (const std::string& path : options_.paths) {
    if (path == "-") {
      add_list(path);
    } else {
      paths.push_back(path);
    }
  }
  if (!options_.list.empty()) add_list(options_.list);
  if (paths.empty()) throw Error("the list of inputs is empty");
  return paths;
}

void FileJob::find_inputs(const std::vector<OutputPlace>& outputs) {
  const std::vector<std::string> paths = read_paths();
  io::PassedOver passed_over;
  inputs = io::find_inputs(paths, options_.recursive, passed_over);
  const io::Content content = plan.reads_masks() ? io::Content::mask : io::Content::picture;
  io::find_frames(inputs, content, plan.read, plan.jobs > 0 ? plan.jobs : usable_cores());
  for (const OutputPlace& place : outputs) {
    const auto is_output = [&](const std::string& path) { return is_same_path(path, place.path); };
    std::erase_if(passed_over.files, is_output);
    std::erase_if(passed_over.subfolders, is_output);
    if (const std::size_t count =
            leave_out_earlier_outputs(inputs, place, options_.skip_existing)) {
      notify(fmt::format("passed over {} in {}, named as this job's outputs are",
                         counted(count, "file"), place.path));
    }
  }
  for (const std::string& notice : passed_over.notices()) notify(notice);
  for (const io::Input& input : inputs) {
    sources.add(input.path);
    for (const std::string& notice : input.notices) file_notices.add(input.path, notice);
  }
  // What OUT means must not depend on how many files a folder or a list happens to hold.
  is_one_image = options_.list.empty() && paths == options_.paths && paths.size() == 1 &&
                 !is_folder(paths.front()) && inputs.front().kind == io::InputKind::image;
}

bool FileJob::is_one_file(const std::string& out) const {
  return is_one_image && !out.ends_with('/') && !is_folder(out);
}

io::WriteOptions FileJob::frame_writing() const {
  const io::ReadOptions& read = plan.read;
  io::WriteOptions writing(options_.skip_existing ? io::Existing::resume : io::Existing::replace);
  writing.syncs = false;
  writing.recipe =
      fmt::format("{} {} {} {}", program_version(),
                  stored_preset({plan.settings, plan.crop, read, options_.chain.table()}).dump(),
                  read.mask_use == io::MaskUse::foreground, plan.for_black_and_white.has_value());
  for (const Step& step : plan.settings.steps) {
    if (!step.user_kernel) continue;
    writing.recipe += fmt::format(" {} {}", io::hash_of_recipe(step.user_kernel->file->ptx),
                                  step.user_kernel->rung);
    for (const auto& [name, input] : step.with) writing.recipe += input->checksum;
  }
  return writing;
}

FrameFiles FileJob::image_files(const std::string& out, const std::string& format) const {
  if (out == "-") throw ArgumentError("an image cannot go to standard output; name a file");
  // The name of an input that cannot be read says nothing about what OUT was meant to be.
  const bool is_doomed = inputs.size() == 1 && !inputs.front().error.empty();
  if (is_one_file(out) && (format.empty() || io::is_image_output(out))) {
    if (!is_doomed) require_image_name(out);
    if (!format.empty() && !lower_case(out).ends_with(lower_case(fmt::format(".{}", format)))) {
      throw ArgumentError(
          fmt::format("{}: a file's extension picks its format; leave out --format", out));
    }
    return {out, sources};
  }
  return {out, image_extension(out, format, options_.usual_extension()), inputs, sources};
}

int FileJob::run() {
  const int status = run_frames();
  // Leaving in the usual way would wait for a CUDA that nothing needs. Every output is complete.
  if (gpu_ && gpu_->is_under_way() && status == exit_success) std::_Exit(status);
  return status;
}

int FileJob::run_frames() {
  progress.emplace(inputs, !options_.quiet && !is_one_image);
  const BatchReport report = run_batch(inputs, plan, *this);
  progress->clear();
  tell_of_batch(report);
  clear_up();
  if (tally_.failures == tally_.frames) return exit_failure;

  finish(tally_.failures > 0);
  tally_.elapsed = Clock::now() - start_;
  file_notices.sum_up();
  frame_notices_.sum_up();
  if (!options_.quiet) print_detail(closing_report(plan, report, tally_));
  return tally_.failures == 0 ? exit_success : exit_failure;
}

void FileJob::tell_of_batch(const BatchReport& report) {
  for (const auto& [input, notices] : report.video_notices) {
    for (const std::string& notice : notices) file_notices.add(inputs.at(input).path, notice);
  }
  if (report.lacked_threads) {
    notify(
        fmt::format("--jobs {} is more than the cores or the process's limits allow, so it was {}",
                    options_.jobs, report.threads));
  }
}

bool FileJob::skips(const io::Frame& frame) const {
  return options_.skip_existing && is_done(frame);
}

void FileJob::deliver(const FrameResult& result) {
  ++tally_.frames;
  if (result.frame.is_skipped) {
    ++tally_.skipped;
  } else if (result.frame.error.empty()) {
    tell_of_fallback();
    const std::string& path = inputs.at(result.frame.input).path;
    for (const std::string& notice : result.notices) frame_notices_.add(path, notice);
    try {
      record(result);
    } catch (const ArgumentError& error) {
      fail(result.frame, error.what());
    }
  } else {
    fail(result.frame, result.frame.error);
  }
  progress->show(tally_.frames);
}

void FileJob::notify(const std::string& message) {
  if (progress) progress->clear();
  print_notice(printable(message));
}

void FileJob::fail(const io::Frame& frame, const std::string& message) {
  ++tally_.failures;
  note_failure({.input = frame.input, .index = frame.index, .error = message});
  notify(message);
}

void FileJob::tell_of_fallback() {
  if (!gpu_ || !gpu_->finished() || std::exchange(has_told_of_fallback_, true)) return;
  if (const auto& problem = gpu_->problem()) notify(problem->message + "; using `cpu`");
}

}  // namespace kernelscope::cli
