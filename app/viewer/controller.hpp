// Keeps the background work in step with the state. It draws nothing.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "app/live/session.hpp"
#include "app/viewer/startup.hpp"
#include "app/viewer/state/state.hpp"
#include "app/viewer/state/users_file.hpp"

namespace kernelscope::viewer {

class Controller {
 public:
  Controller(const Startup& startup, const std::function<void()>& wake);
  Controller(const Controller&) = delete;
  Controller& operator=(const Controller&) = delete;
  ~Controller();

  // Before drawing: takes in what the background has finished.
  void receive();
  // After drawing: starts what the state now asks for.
  void send();
  // The part of that which is safe in the middle of a frame: runs the settings if they changed.
  void send_settings();

  // The files that have been saved since the last call.
  std::vector<std::string> take_saved() { return std::exchange(saved_, {}); }

  // Until time alone changes something, if it ever will.
  [[nodiscard]] std::optional<double> seconds_to_wait() const;
  [[nodiscard]] bool busy() const;
  [[nodiscard]] bool quitting() const { return quitting_; }

  [[nodiscard]] State& state() { return state_; }
  [[nodiscard]] const live::Results& results() const { return results_; }
  [[nodiscard]] live::Session& session() { return session_; }

 private:
  using Clock = std::chrono::steady_clock;

  void fall_back_to_cpu();
  void receive_results();
  void receive_image(const live::Load& load);
  void receive_new_file(const live::Image& image, bool guessed, bool is_first);
  void recover_from_failed_load();
  void receive_kernel();
  void age_toasts();
  void play();
  [[nodiscard]] bool ready_for_next_frame() const;
  void remember_file();
  void settle_reading();
  [[nodiscard]] bool image_suits_chain() const;
  void send_pinned_pair();
  void carry_out(Errand errand);

  State state_;
  State at_start_;  // only what changes after this is remembered
  std::function<void()> wake_;
  std::string preferences_;  // empty if they are not to be written
  live::Session session_;
  live::Results results_;
  std::vector<std::string> saved_;
  std::unique_ptr<user_kernel::Watcher> watcher_;
  std::optional<FileChoices> file_choices_;  // until the file that was asked for compiles
  bool keeps_ids_whole_ = false;             // the command line said --from for the first file
  bool is_reading_given_ = false;            // on the command line
  bool has_new_file_ = false;                // that no run has seen
  std::optional<live::Wanted> sent_wanted_;
  std::weak_ptr<const live::Image> image_before_;
  live::Request sent_request_;
  live::Change sent_change_;
  std::string recent_file_;  // on show, if it is one
  // Those that a command gave it, which hold for this run alone unless they are changed.
  std::optional<Preset> given_preset_;
  std::optional<CodeWanted> sent_subject_;
  StepId shown_;  // the one on show at the last send()
  Clock::time_point now_ = Clock::now();
  Clock::time_point next_frame_due_;
  bool quitting_ = false;
  bool quits_after_export_ = false;
};

}  // namespace kernelscope::viewer
