// The chain on background threads: calls return at once, and the newest request wins.
#pragma once

#include <functional>
#include <string>

#include "app/live/previewer.hpp"
#include "app/live/surveyor.hpp"
#include "app/live/task_thread.hpp"

namespace kernelscope::live {

// Makes the device current for this thread, or says why it cannot be used.
Machine find_machine(int device);

class Session {
 public:
  // `wake` is called, on any thread, when there is something to collect.
  Session(const Machine& machine, std::function<void()> wake);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  // Abandons everything but unfinished saves.
  ~Session();

  void load(const Wanted& wanted);
  void run(const Request& request);
  void disassemble(const CodeWanted& subject);

  // Starts CUDA in the process that runs users' kernels, while the first one compiles.
  void expect_user_kernel();

  // `write` returns the path that it wrote, which becomes a message, as does its failure.
  void save(std::function<std::string()> write);

  // These are answered in the results' `change`, and in their `exporting` and a message.
  void compare(const std::shared_ptr<const Snapshot>& from,
               const std::shared_ptr<const Snapshot>& to);
  void export_frames(const Request& request, io::BoxFormat format, const std::string& path);
  void cancel_export() { exporting_.cancel(); }
  [[nodiscard]] bool is_exporting() const { return exporting_.busy(); }

  bool collect(Results& results) { return mailbox_.collect(results); }

  // Whether work is in hand, or results are uncollected.
  [[nodiscard]] bool busy() const;

 private:
  void run_then_survey(const Request& request, const std::stop_token& stop);
  void finish_chain(const Request& request);
  void trace(const Request& request);
  // Runs on the session's GPU, and returns the failure, if any.
  std::string attempt(const std::function<void()>& work) const;

  Machine machine_;
  Mailbox mailbox_;
  Loader loader_;
  user_kernel::Runner user_runner_;
  Previewer previewer_;
  Previewer finisher_;  // of the steps after the chosen one
  Surveyor surveyor_;
  Request last_request_;
  int retimings_ = 0;  // the running thread's
  // Last, and the surveying before the running that feeds it, so that each outlives its users.
  TaskThread surveying_;
  TaskThread running_;
  TaskThread loading_;
  TaskThread disassembling_;
  TaskThread comparing_;
  TaskThread exporting_;
  TaskThread chores_;
};

}  // namespace kernelscope::live
