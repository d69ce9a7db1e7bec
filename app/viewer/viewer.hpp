// The window: events in, frames out.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/io/image.hpp"
#include "app/viewer/controller.hpp"
#include "app/viewer/graphics/painter.hpp"
#include "app/viewer/graphics/window.hpp"
#include "app/viewer/startup.hpp"
#include "app/viewer/ui.hpp"
#include "app/viewer/widgets/transcript.hpp"

namespace kernelscope::viewer {

class Interface;
class ServedPage;

class Viewer {
 public:
  explicit Viewer(const Startup& startup);
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;
  ~Viewer();

  // Sleeps until something happens, or for at most `patience`, and draws a frame if it did.
  void step(std::optional<double> patience = {});

  // Steps until everything is computed, measured and drawn.
  void come_to_rest();

  // Draws a frame now, and returns it.
  io::Picture screenshot();

  [[nodiscard]] bool closing() const { return controller_.quitting(); }
  // Whether all work is done and drawn.
  [[nodiscard]] bool at_rest() const { return frames_owed_ == 0 && !controller_.busy(); }

  // Whether the effects of the mouse and the keys are still to be drawn.
  [[nodiscard]] bool input_pending() const { return frames_drawn_ < input_drawn_at_; }

  // From now on each frame is described there.
  void keep_transcript(Transcript* transcript) { transcript_ = transcript; }

  [[nodiscard]] Controller& controller() { return controller_; }
  [[nodiscard]] Window& window() { return window_; }
  [[nodiscard]] const Painter& painter() const { return painter_; }
  [[nodiscard]] const Graphics& graphics() const { return graphics_; }
  [[nodiscard]] std::int64_t frames_drawn() const { return frames_drawn_; }

  // One frame, up to but without presenting it.
  void draw(bool is_screenshot = false);

 private:
  [[nodiscard]] std::optional<double> seconds_to_wait(std::optional<double> patience) const;

  Window window_;
  Controller controller_;
  Graphics graphics_;
  OwnedStream stream_;
  Painter painter_;
  std::unique_ptr<Interface> interface_;
  std::unique_ptr<ServedPage> page_;  // null on a desktop
  std::string save_folder_;
  Transcript* transcript_ = nullptr;
  int frames_owed_ = 1;
  bool tooltip_due_ = false;
  bool screenshot_due_ = false;
  std::int64_t frames_drawn_ = 0;
  std::int64_t input_drawn_at_ = 0;
};

}  // namespace kernelscope::viewer
