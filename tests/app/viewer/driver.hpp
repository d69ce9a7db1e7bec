// The real window, driven by real X input events that xdotool makes.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "app/base/temporary_folder.hpp"
#include "app/io/output/overlay.hpp"
#include "app/viewer/viewer.hpp"

namespace kernelscope::test {

struct Point {
  int x = 0;
  int y = 0;
};

// A folder that is the configuration folder too, for as long as it lasts.
struct Scratch : TemporaryFolder {
  Scratch();
};

// Every call throws if what it waits for does not happen.
class Driver {
 public:
  // Returns with the first result on show. The window is 1280x720 unless the startup says.
  explicit Driver(viewer::Startup startup, const Scratch& scratch);

  void until(const std::string& what, const std::function<bool()>& holds, int extra_seconds = 0);
  // Whether the snapshot on show is of the image and the settings that are chosen.
  [[nodiscard]] bool shown();
  void until_shown();
  // Until everything is timed and checked too.
  void until_rest();
  void until_says(const std::string& words);

  // Runs xdotool, and draws what comes of it.
  void send(std::vector<std::string> words);
  // `keys` is in xdotool's words, such as "ctrl+shift+s".
  void press(const std::string& keys);
  void type(const std::string& text);
  // By Ctrl+click, and then Enter.
  void type_into(const std::string& slider, const std::string& text);
  // Into the file dialog.
  void enter_path(const std::string& path);
  void move(Point to);
  void click(Point at, int button = 1, int times = 1);
  void click(const std::string& control) { click(point_in(control)); }
  void hold(Point at);
  void release();
  void drag(Point from, Point to);
  void open(const std::string& path);
  // By the "+" after that step, or the first one if `after` is empty.
  void add_step(const std::string& name, const std::string& after);
  // Sets the chain of that operation's command, where the way to it is not what is tested.
  void use_chain(Operation last, const StepOptions& options = {});

  [[nodiscard]] viewer::Transcript::Place place_of(const std::string& control);
  // At these fractions of its width and height.
  [[nodiscard]] Point point_in(const std::string& control, double across = 0.5, double down = 0.5);
  [[nodiscard]] Point point_of_pixel(int x, int y);
  [[nodiscard]] bool says(const std::string& words) const;

  [[nodiscard]] viewer::Viewer& viewer() { return *viewer_; }
  [[nodiscard]] viewer::State& state() { return viewer_->controller().state(); }
  [[nodiscard]] const live::Results& results() { return viewer_->controller().results(); }
  [[nodiscard]] viewer::Transcript& transcript() { return transcript_; }

 private:
  viewer::Transcript transcript_;
  std::unique_ptr<viewer::Viewer> viewer_;
};

io::Color color_at(const io::Picture& picture, Point at);

}  // namespace kernelscope::test
