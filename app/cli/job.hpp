// What the operations' commands share: their inputs, their version, and running the batch.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/chain_flags.hpp"
#include "app/cli/notices.hpp"
#include "app/cli/options.hpp"
#include "app/cli/outputs.hpp"
#include "app/cli/progress.hpp"
#include "app/cli/report.hpp"
#include "app/pipeline/batch/batch.hpp"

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

  // After the command's own options.
  void add_to(Command& command);
};

// A command derives from it to say what becomes of each frame.
class Job : public pipeline::FrameSink {
 public:
  // Returns the exit status.
  int run();

 protected:
  // Checks the call, finds the inputs, and sets CUDA starting if it is sure to be needed.
  Job(const JobOptions& options, const std::vector<pipeline::OutputPlace>& outputs);

  // In order, for each good frame. An ArgumentError fails that frame alone.
  virtual void record(const pipeline::FrameResult& /*result*/) {}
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

  pipeline::BatchPlan plan;
  std::vector<io::Input> inputs;
  pipeline::ProtectedFiles sources;
  std::optional<Progress> progress;
  bool is_one_image = false;
  Notices file_notices{"file", [this](const std::string& line) { notify(line); }};

 private:
  int run_frames();
  void choose_version();
  [[nodiscard]] std::vector<std::string> read_paths();
  void find_inputs(const std::vector<pipeline::OutputPlace>& outputs);
  [[nodiscard]] bool skips(const io::Frame& frame) const final;
  void tell_of_batch(const pipeline::BatchReport& report);
  void deliver(const pipeline::FrameResult& result) final;
  void fail(const io::Frame& frame, const std::string& message);
  void tell_of_fallback();

  const JobOptions& options_;
  pipeline::Clock::time_point start_ = pipeline::Clock::now();
  std::optional<pipeline::GpuStartup> gpu_;
  bool has_told_of_fallback_ = false;
  Tally tally_;
  Notices frame_notices_{"frame", [this](const std::string& line) { notify(line); }};
};

}  // namespace kernelscope::cli
