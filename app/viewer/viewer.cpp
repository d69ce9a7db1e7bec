#include "app/viewer/viewer.hpp"

#include <algorithm>
#include <cstdio>

#include "app/base/text.hpp"
#include "app/io/output/write.hpp"
#include "app/viewer/interface.hpp"
#include "app/viewer/served_page.hpp"

namespace kernelscope::viewer {
namespace {

// ImGui sizes a new popup or table in one frame and shows it in the next.
constexpr int frames_to_settle = 2;
// A tooltip appears a little after the last movement, when no event would wake us.
constexpr double tooltip_seconds = 0.5;

std::optional<OffscreenFallback> fallback_for(const Startup& startup) {
  if (startup.screenshot.empty() && !startup.serve) return std::nullopt;
  return OffscreenFallback{startup.device, startup.serve.has_value()};
}

Graphics probe_graphics(const Window& window, const live::Machine& machine, bool allow_interop) {
  if (!machine.gpu) return {};
  if (!allow_interop) return {.interop_problem = "it was switched off"};
  const std::optional<std::string> problem = find_interop_problem(window);
  return {.interop = !problem, .interop_problem = problem.value_or("")};
}

}  // namespace

Viewer::Viewer(const Startup& startup)
    : window_(startup.window_size, fallback_for(startup)),
      controller_(startup, [this] { window_.wake(); }),
      graphics_(probe_graphics(window_, controller_.state().machine, startup.allow_interop)),
      stream_(controller_.state().machine.gpu ? make_stream() : nullptr),
      painter_({graphics_.interop, stream_.get(), startup.max_texture_side}),
      interface_(std::make_unique<Interface>(window_, painter_)),
      save_folder_(startup.save_folder) {
  window_.show();
  if (!startup.serve) return;
  page_ = std::make_unique<ServedPage>(*startup.serve, window_);
  graphics_.is_served = true;
  std::fputs(page_->directions().c_str(), stdout);
  std::fflush(stdout);
}

// Nothing can interrupt a CPU version, so the window goes before the wait for one.
Viewer::~Viewer() {
  window_.hide();
  if (page_) page_->forget_uploads(controller_.state());
}

std::optional<double> Viewer::seconds_to_wait(std::optional<double> patience) const {
  if (window_.minimised()) return patience;
  if (frames_owed_ > 0) return 0;
  std::optional<double> seconds = controller_.seconds_to_wait();
  if (tooltip_due_) seconds = std::min(seconds.value_or(tooltip_seconds), tooltip_seconds);
  if (patience) seconds = std::min(seconds.value_or(*patience), *patience);
  return seconds;
}

void Viewer::step(std::optional<double> patience) {
  const std::optional<double> seconds = seconds_to_wait(patience);
  const bool woken = window_.wait(seconds);
  if (page_) page_->take_input(controller_.state());
  if (window_.take_close_request()) {
    controller_.state().errands.push_back(Errand::quit);
    controller_.send();
    frames_owed_ = frames_to_settle;
  }
  if (window_.minimised()) return;
  if (Interface::has_input()) {
    frames_owed_ = frames_to_settle + 1;
    input_drawn_at_ = frames_drawn_ + frames_owed_;
    tooltip_due_ = true;
  } else if (frames_owed_ == 0 && !woken && seconds != patience) {
    frames_owed_ = frames_to_settle;
    tooltip_due_ = false;
  } else if (woken) {
    frames_owed_ = frames_to_settle;
  }
  if (frames_owed_ == 0) return;
  --frames_owed_;

  // A frame after the asking, so that the menu that asked has closed.
  if (std::exchange(screenshot_due_, false)) {
    const auto picture = std::make_shared<const io::Picture>(screenshot());
    controller_.session().save([picture, path = save_folder_ + "/kernelscope.png"] {
      return io::write_picture(path, picture->view(), io::Existing::keep);
    });
  }
  draw();
  page_ ? page_->present(interface_->canvas_area()) : window_.present();
}

void Viewer::come_to_rest() {
  while (!at_rest() && !closing()) step(0.05);
}

void Viewer::draw(bool is_screenshot) {
  State& state = controller_.state();
  if (const auto dropped = window_.take_dropped(); !dropped.empty()) open_paths(state, dropped);
  controller_.receive();
  for (const std::string& path : controller_.take_saved()) {
    if (page_) page_->offer_download(path);
  }
  graphics_.display_us = painter_.display_us();
  interface_->draw({state, controller_.results(), graphics_, is_screenshot}, transcript_,
                   [this] { controller_.send_settings(); });
  if (std::erase(state.errands, Errand::screenshot) > 0) screenshot_due_ = true;
  controller_.send();
  Interface::render();
  window_.set_title(state.image ? as_utf8(state.image->name) + " – Kernelscope" : "Kernelscope");
  ++frames_drawn_;
}

io::Picture Viewer::screenshot() {
  draw(true);
  return window_.read_pixels();
}

int run(const Startup& startup) {
  if (!startup.screenshot.empty()) io::check_image_output(startup.screenshot);
  Viewer viewer(startup);
  if (startup.screenshot.empty()) {
    while (!viewer.closing()) viewer.step();
    return 0;
  }

  viewer.come_to_rest();
  const State& state = viewer.controller().state();
  std::vector<std::string> failures{viewer.controller().results().failure};
  if (state.kernel.latest && !state.kernel.latest->kernel)
    failures.push_back(state.kernel.latest->log);
  for (const Toast& toast : state.toasts) {
    if (toast.message.is_error) {
      failures.push_back(toast.message.text);
    } else {
      std::fprintf(stderr, "kernelscope: %s\n", printable(toast.message.text).c_str());
    }
  }
  std::erase(failures, "");
  for (const std::string& failure : failures)
    std::fprintf(stderr, "kernelscope: %s\n", failure.c_str());
  if (!failures.empty()) return 1;
  io::write_picture(startup.screenshot, viewer.screenshot().view());
  return 0;
}

}  // namespace kernelscope::viewer
