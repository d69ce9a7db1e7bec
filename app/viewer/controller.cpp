#include "app/viewer/controller.hpp"

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "app/user_kernel/starter.hpp"
#include "app/viewer/apply_startup.hpp"
#include "app/viewer/state/levels.hpp"
#include "app/viewer/state/on_show.hpp"
#include "app/viewer/state/preferences.hpp"
#include "app/viewer/state/saves.hpp"
#include "app/viewer/state/source_file.hpp"

namespace kernelscope::viewer {
namespace {

using Seconds = std::chrono::duration<double>;

bool is_same_opening(const live::Origin& a, const live::Origin& b) {
  return a.paths == b.paths && a.opening == b.opening;
}

}  // namespace

Controller::Controller(const Startup& startup, const std::function<void()>& wake)
    : state_(initial_state(live::find_machine(startup.device),
                           !startup.chain || startup.chain->starts_at_otsu)),
      wake_(wake),
      preferences_(startup.screenshot.empty() ? preferences_path() : ""),
      session_(state_.machine, wake) {
  if (!preferences_.empty() && !load_preferences(preferences_, state_)) preferences_.clear();
  apply_startup(state_, startup);
  keeps_ids_whole_ = startup.chain && (startup.chain->options.source || startup.chain->preset);
  is_reading_given_ = stored_part(startup.read) != io::ReadOptions{};
  if (!startup.kernel_file.empty()) {
    file_choices_ = {startup.rung, startup.rung_block, startup.choices,
                     startup.chain && startup.chain->options.given.contains("--blur") &&
                         runs(state_.chain(), Operation::blur)};
  }
  at_start_ = state_;
  send();
}

Controller::~Controller() {
  if (preferences_.empty()) return;
  undo_unasked_split(state_);
  const std::string failure =
      failure_of([&] { save_preferences(preferences_, at_start_, state_); });
  if (!failure.empty()) std::fprintf(stderr, "kernelscope: %s\n", failure.c_str());
}

void Controller::receive() {
  age_toasts();
  receive_kernel();
  const bool export_has_ended = !session_.is_exporting();
  if (session_.collect(results_)) receive_results();
  quitting_ |= quits_after_export_ && export_has_ended;
}

void Controller::receive_results() {
  if (results_.load) receive_image(*results_.load);
  if (results_.oversized == sent_request_) fall_back_to_cpu();
  for (const live::Message& message : results_.messages) {
    say(state_, message);
    if (!message.saved.empty()) saved_.push_back(message.saved);
    // The window stays, so that the failure can be read.
    if (message.is_error) quits_after_export_ = false;
  }
  auto& baseline = state_.baseline;
  const auto& timings = results_.timings;
  if (baseline && timings && baseline->settling == timings->settings &&
      baseline->size == timings->size) {
    baseline->timing = timings->timing;
    if (timings->settled) baseline->settling.reset();
  }
}

// Until an image of another size comes. A click on a GPU version tries that one again.
void Controller::fall_back_to_cpu() {
  for (auto& [id, step] : state_.chains.steps) {
    if (version_of(step, state_.memory).on_gpu()) step.forget_choice();
  }
  state_.memory = Memory::host;
  say(state_, {"This image does not fit the GPU's free memory, so `cpu` runs in its place", true});
}

void Controller::receive_image(const live::Load& load) {
  const bool newest = load.wanted == sent_wanted_;
  if (newest) state_.loading = false;
  if (!load.image) {
    if (newest) recover_from_failed_load();
    return;
  }
  const live::Wanted& wanted = state_.wanted;
  if (load.wanted.origin != wanted.origin || load.wanted.content != wanted.content) return;

  const auto before = std::exchange(state_.image, load.image);
  image_before_ = before;
  if (newest) sent_wanted_ = state_.wanted = load.image->wanted;
  if (!before || !is_same_opening(before->wanted.origin, wanted.origin)) {
    // Messages from before the first image are about the start, and still matter.
    if (before) std::erase_if(state_.toasts, [](const Toast& t) { return t.message.is_error; });
    receive_new_file(*load.image, !load.wanted.content, !before);
  }
  if (before && before->size() != load.image->size()) {
    state_.camera.fit = true;
    state_.trace.pixel.reset();
    if (state_.machine.gpu) state_.memory = Memory::device;
  }
  // A user's output may have another size.
  if (state_.kernel_path.empty() && state_.trace.pixel &&
      !state_.trace.pixel->lies_in(load.image->size())) {
    state_.trace.pixel.reset();
    say(state_, {"The pixel to follow lies outside the image", true});
  }
  if (load.image->photo_file && (!before || !before->photo_file))
    state_.display.over_picture = true;
  if (before) {
    std::erase_if(state_.toasts,
                  [&](const Toast& toast) { return toast.message.text == before->photo_problem; });
  }
  if (!load.image->photo_problem.empty()) say(state_, {load.image->photo_problem, true});
  if (!before || before->notices != load.image->notices) {
    for (const std::string& notice : load.image->notices)
      say(state_, {load.image->name + ": " + notice});
  }
}

void Controller::receive_new_file(const live::Image& image, bool guessed, bool is_first) {
  state_.opened_as_mask = image.is_mask();
  state_.selection = {};
  state_.history = {};
  has_new_file_ = true;
  undo_unasked_split(state_);
  if (guessed) read_as_mask(state_, image.is_mask());
  if (!std::exchange(keeps_ids_whole_, false)) split_if_black_and_white(state_);
  recent_file_.clear();
  given_preset_.reset();
  if (image.wanted.origin.paths.size() != 1) return;
  std::error_code missing;
  recent_file_ = std::filesystem::canonical(image.wanted.origin.paths.front(), missing);
  if (missing) return;
  add_recent(state_, recent_file_);

  const bool was_given = !guessed || image.wanted.crop ||
                         image.wanted.origin.reading.ids != io::IdColors::automatic ||
                         (is_first && (is_reading_given_ || state_.table != TableOptions{}));
  if (was_given && is_first) given_preset_ = preset_of(state_);
  const auto had = state_.presets.find(recent_file_);
  if (was_given || had == state_.presets.end()) return;
  apply_preset(state_, had->second);
  state_.opened_as_mask |= state_.chains.reads_ids();
}

void Controller::remember_file() {
  if (recent_file_.empty() || !is_same_opening(state_.image->wanted.origin, state_.wanted.origin))
    return;
  if (given_preset_ != preset_of(state_)) given_preset_.reset();
  if (given_preset_) return;
  // A user's file is not opened again, so its steps are left out.
  Chains chains = state_.chains;
  drop_users_file(chains);
  Preset& preset = state_.presets[recent_file_] = preset_of(state_);
  preset.chain = {chains.input, {}, {}};
  for (const StepId id : chains.running())
    preset.chain.steps.push_back({chains[id].values, id.serial});
}

void Controller::recover_from_failed_load() {
  if (!state_.image) {
    state_.wanted = {.content = content_for(state_.chain())};
    return;
  }
  const live::Wanted& shown = state_.image->wanted;
  // One bad frame of a sequence is passed like any other.
  if (shown.origin == state_.wanted.origin && shown.content == state_.wanted.content &&
      shown.crop == state_.wanted.crop) {
    return;
  }
  sent_wanted_ = state_.wanted = shown;
  read_as_mask(state_, state_.image->is_mask());
}

void Controller::receive_kernel() {
  if (!watcher_ || watcher_->path() != state_.kernel_path) return;
  const auto before = std::exchange(state_.kernel, watcher_->state()).last_good;
  if (state_.kernel.last_good == before || !take_build(state_, before)) return;
  const std::optional<FileChoices> choices = std::exchange(file_choices_, {});
  if (!choices) return;
  const std::string failure = failure_of([&] { apply_choices(state_, *choices); });
  if (!failure.empty()) say(state_, {failure, true});
  // Like all that the command line asks for, this is not remembered.
  at_start_.chains = state_.chains;
  at_start_.chosen = state_.chosen;
}

bool Controller::ready_for_next_frame() const {
  if (!state_.playing || state_.loading || !results_.snapshot) return false;
  // One frame decodes while the one before it runs.
  const auto& shown = results_.snapshot->request.image;
  return shown == state_.image || shown == image_before_.lock() || !results_.failure.empty();
}

void Controller::age_toasts() {
  const auto before = std::exchange(now_, Clock::now());
  std::erase_if(state_.toasts, [&](Toast& toast) {
    toast.seconds_left -= Seconds(now_ - before).count();
    return !toast.message.is_error && toast.seconds_left <= 0;
  });
}

void Controller::play() {
  if (!ready_for_next_frame() || state_.wanted != sent_wanted_ || now_ < next_frame_due_) return;
  state_.wanted.frame = (state_.wanted.frame + 1) % state_.image->frames;
  const auto interval =
      std::chrono::duration_cast<Clock::duration>(Seconds(1 / state_.image->frame_rate));
  // A slow version plays slowly, and does not race to catch up.
  next_frame_due_ =
      now_ - next_frame_due_ < interval ? next_frame_due_ + interval : now_ + interval;
}

std::optional<double> Controller::seconds_to_wait() const {
  std::optional<double> least;
  const auto consider = [&](double seconds) { least = std::min(least.value_or(seconds), seconds); };
  for (const Toast& toast : state_.toasts) {
    if (!toast.message.is_error) consider(toast.seconds_left);
  }
  if (quits_after_export_) consider(0.05);
  if (ready_for_next_frame()) consider(Seconds(next_frame_due_ - Clock::now()).count());
  return least;
}

void Controller::send() {
  play();
  for (const Errand errand : std::exchange(state_.errands, {})) {
    const std::string failure = failure_of([&] { carry_out(errand); });
    if (!failure.empty()) say(state_, {failure, true});
  }
  if (!state_.kernel_path.empty() && (!watcher_ || watcher_->path() != state_.kernel_path)) {
    const SharedKernel& built = state_.kernel.last_good;
    watcher_ = std::make_unique<user_kernel::Watcher>(
        state_.kernel_path,
        state_.machine.gpu ? state_.machine.gpu->architecture
                           : user_kernel::architecture_without_gpu,
        wake_, built && built->file->path == state_.kernel_path ? built : nullptr);
    state_.kernel.compiling = true;
    session_.expect_user_kernel();
  }
  // A save may turn a user's operation into another, whose code is still the same file.
  const StepId before = std::exchange(shown_, state_.shown());
  if (before != shown_ && !(is_users(before.operation) && is_users(shown_.operation)))
    state_.code = {};
  const auto subject = assembly_on_show(state_);
  if (std::exchange(sent_subject_, subject) != subject && subject) session_.disassemble(*subject);
  send_pinned_pair();
  remember_file();

  if (state_.wanted.content) state_.wanted.content = content_for(state_.chain());
  settle_reading();
  if (state_.wanted != sent_wanted_) {
    sent_wanted_ = state_.wanted;
    state_.loading = true;
    session_.load(state_.wanted);
  }
  send_settings();
}

void Controller::settle_reading() {
  io::ReadOptions& reading = state_.wanted.origin.reading = reading_of(state_);
  const auto& image = state_.image;
  // A picture of 8 bits suits every chain, so it is not read again for another.
  if (image && !image->spread && is_same_opening(image->wanted.origin, state_.wanted.origin) &&
      reading.to_bytes != io::ToBytes::by_full_range &&
      image->wanted.origin.reading.to_bytes != io::ToBytes::by_full_range) {
    reading.to_bytes = image->wanted.origin.reading.to_bytes;
  }
}

bool Controller::image_suits_chain() const {
  if (!state_.image || state_.image->is_mask() != state_.chains.reads_ids()) return false;
  const io::ReadOptions wanted = reading_of(state_);
  const bool wants_bytes = wanted.range || wanted.to_bytes != io::ToBytes::never;
  return !state_.image->spread || state_.image->is_deep() != wants_bytes;
}

void Controller::send_pinned_pair() {
  const auto& shown = results_.snapshot;
  if (!shown || pinned_on_show(state_, *shown) == nullptr) return;
  if (sent_change_.from.lock() == state_.pinned && sent_change_.to.lock() == shown) return;
  sent_change_ = {state_.pinned, shown};
  session_.compare(state_.pinned, shown);
}

void Controller::send_settings() {
  if (!image_suits_chain()) return;
  if (std::exchange(has_new_file_, false)) fit_levels_to_picture(state_);
  leave_shallow_versions(state_);
  live::Request request{state_.image,
                        runnable(state_, state_.settings()),
                        runnable(state_, state_.chain()),
                        state_.kernel.last_good,
                        state_.retimings,
                        state_.sweeps,
                        state_.trace.is_open,
                        state_.trace.pixel};
  if (describe(request.chain.last().operation()).output == Kind::table)
    request.table = state_.table;
  request.baseline = state_.saved_bench;
  if (request != sent_request_) {
    sent_request_ = request;
    session_.run(request);
  }
}

void Controller::carry_out(Errand errand) {
  const auto snapshot = results_.snapshot;
  const std::string folder = state_.save_folder;
  const auto open_new_file = [&](const std::string& path) {
    open_paths(state_, {path});
    say(state_, {"Wrote " + path + ". Edit it in any editor: each save compiles it."});
  };
  const auto save = [&](Saved what) { session_.save(quick_save(state_, snapshot, what)); };
  switch (errand) {
    case Errand::save_overlays:
      return save(Saved::overlay);
    case Errand::save_plain:
      return save(Saved::plain);
    case Errand::save_chain:
      return save(Saved::chain);
    case Errand::export_boxes:
      return save(Saved::table);
    case Errand::save_as:
      return session_.save(save_as(state_, snapshot));
    case Errand::export_frames:
      return session_.export_frames(
          snapshot->request, frames_format(state_),
          folder + '/' + live::frames_table_name(*snapshot, frames_format(state_)));
    case Errand::cancel_export:
      return session_.cancel_export();
    case Errand::new_kernel:
      return open_new_file(user_kernel::write_starter(state_.operation(), folder));
    case Errand::new_operation: {
      const std::string_view example = std::exchange(state_.example, {});
      return open_new_file(user_kernel::write_source(user_kernel::operation_source(example),
                                                     example.empty() ? "my_operation" : example,
                                                     folder));
    }
    case Errand::quit:
      quitting_ = !session_.is_exporting();
      state_.dialog = quitting_ ? Dialog::none : Dialog::quit;
      return;
    case Errand::quit_after_export:
      quits_after_export_ = true;
      return;
    case Errand::quit_now:
      quitting_ = true;
      return;
    case Errand::screenshot:  // the window's own business
      return;
  }
}

bool Controller::busy() const {
  const bool compiling =
      watcher_ && (state_.kernel.compiling || watcher_->state().revision != state_.kernel.revision);
  return state_.loading || compiling || session_.busy();
}

}  // namespace kernelscope::viewer
