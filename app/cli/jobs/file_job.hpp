// What the operations' commands share: their inputs, their version, and running the batch.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/batch/batch.hpp"
#include "app/cli/arguments/chain_flags.hpp"
#include "app/cli/arguments/options.hpp"
#include "app/cli/jobs/notices.hpp"
#include "app/cli/jobs/outputs.hpp"
#include "app/cli/jobs/progress.hpp"
#include "app/cli/jobs/report.hpp"

namespace kernelscope::cli {

Usage usage_of(Operation operation);

struct JobOptions {
  Operation operation = {};
  std::vector<std::string> paths = {};
  std::string list = {};
  bool recursive = false;
  bool quiet = false;
  bool skip_existing = false;
  int jobs = 0;
  ChainFlags chain = {};
  VersionOptions version = {};
  io::ReadOptions read = {};
  // The last step, where `run` is given a user's file or a preset that ends in one.
  std::optional<Step> users_step = {};

  // That of the files of a folder, unless one is asked for.
  [[nodiscard]] std::string_view usual_extension() const;

  // After the command's own options. Without the steps' options, a preset has to give the chain.
  void add_to(Command& command, bool with_steps = true);
};

// A command derives from it to say what becomes of each frame.
class FileJob : public FrameSink {
 public:
  // Returns the exit status.
  int run();

 protected:
  // Checks the call, finds the inputs, and sets CUDA starting if it is sure to be needed.
  FileJob(const JobOptions& options, const std::vector<OutputPlace>& outputs);

  // In order, for each good frame. An ArgumentError fails that frame alone.
  virtual void record(const FrameResult& /*result*/) {}
  // In order, for each frame that failed.
  virtual void note_failure(const io::Frame& /*frame*/) {}
  // After the last frame, and then finish() if any was good.
  virtual void clear_up() {}
  virtual void finish(bool /*had_failures*/) {}
  // Whether all its files are done. Asked on many threads, and only with --skip-existing.
  [[nodiscard]] virtual bool is_done(const io::Frame& frame) const = 0;

  // Whether the call names one image and `out` is no folder, so that it is that image's file.
  [[nodiscard]] bool is_one_file(const std::string& out) const;

  // How a frame's file is written, with the job's settings as its recipe.
  [[nodiscard]] io::WriteOptions frame_writing() const;

  // `format` is an extension without its dot, or empty.
  [[nodiscard]] FrameFiles image_files(const std::string& out, const std::string& format) const;

  void notify(const std::string& message);

  BatchPlan plan;
  std::vector<io::Input> inputs;
  ProtectedFiles sources;
  std::optional<Progress> progress;
  bool is_one_image = false;
  Notices file_notices{"file", [this](const std::string& line) { notify(line); }};

 private:
  int run_frames();
  void choose_version();
  void start_users_kernels();
  [[nodiscard]] std::vector<std::string> read_paths();
  void find_inputs(const std::vector<OutputPlace>& outputs);
  [[nodiscard]] bool skips(const io::Frame& frame) const final;
  void tell_of_batch(const BatchReport& report);
  void deliver(const FrameResult& result) final;
  void fail(const io::Frame& frame, const std::string& message);
  void tell_of_fallback();

  const JobOptions& options_;
  Clock::time_point start_ = Clock::now();
  std::optional<GpuStartup> gpu_;
  std::optional<user_kernel::Runner> runner_;
  bool has_told_of_fallback_ = false;
  Tally tally_;
  Notices frame_notices_{"frame", [this](const std::string& line) { notify(line); }};
};

}  // namespace kernelscope::cli
