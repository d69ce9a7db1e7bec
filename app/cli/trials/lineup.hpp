// What verify, bench, sweep and trace share: which versions to try, and the GPU to try them on.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/chain/gpu_startup.hpp"
#include "app/cli/trials/printout.hpp"
#include "app/cli/trials/subjects.hpp"
#include "app/measure/meter.hpp"

namespace kernelscope::cli {

struct LineupOptions {
  SubjectOptions subjects;
  Seconds patience;
  VersionOptions version = {};
  TableFormat format = TableFormat::table;
  std::optional<Memory> only = {};

  // Leaves the command's own options to follow.
  void add_to(Command& command, const std::string& default_kernels);
};

class Lineup {
 public:
  // Gets a trial for each version, in ladder order, and leaves in their place those that it made.
  // The meter holds the subject's input.
  using Visit = std::function<void(const Subject&, std::vector<Trial>& trials, Meter&)>;

  // Checks the call, starts CUDA if a version needs it and compiles a user's kernel. `beside_file`
  // names the versions to try along with such a kernel.
  explicit Lineup(LineupOptions& options, std::vector<std::string> beside_file = {});

  // Tells of each trial that failed, and returns the exit status.
  int for_each_subject(const Visit& visit);

  // Whether the ladder is that of a user's operation, which has no `naive` of ours.
  [[nodiscard]] bool has_users_ladder() const { return is_users(operations_.front()); }

  // Null when no version runs on a GPU.
  [[nodiscard]] const GpuStartup* gpu() const { return stream_ ? &*startup_ : nullptr; }

 private:
  [[nodiscard]] bool is_chosen(const Version& version) const;
  [[nodiscard]] bool chooses_any(Memory memory) const;
  void check_names() const;
  void check_block() const;
  void start_gpu();
  [[nodiscard]] bool has_file() const { return file_ != nullptr; }
  void take_file(std::vector<std::string> beside_file);
  void choose_rungs(const std::string& names);
  [[nodiscard]] std::vector<const Version*> chosen_versions(Operation operation) const;
  [[nodiscard]] std::vector<Trial> ladder_of(const Subject& subject) const;

  LineupOptions& options_;
  std::vector<Operation> operations_;
  std::vector<std::string>
      names_;  // of built-in versions; empty for every one, unless there is a file
  std::optional<GpuStartup> startup_;
  OwnedStream stream_;
  SharedKernel file_;
  std::vector<SharedKernel> rungs_;  // those of a user's file that are tried
  std::optional<user_kernel::Runner> runner_;
};

// The cells that say what a row is about: op, kernel, block, size, bits and batch.
Row identify(const Subject& subject, const Trial& trial);

// Of a trial that has been checked: `differs`, `race`, `unwritten`, or else the word for a right
// one.
std::string_view result_of(const Trial& trial, std::string_view if_right = "ok");

// Those columns, then these.
std::vector<Field> identity_and(const std::vector<Field>& more);

}  // namespace kernelscope::cli
