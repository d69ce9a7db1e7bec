#include "tests/app/viewer/driver.hpp"

#include <GLFW/glfw3.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <ranges>

namespace kernelscope::test {

Scratch::Scratch() {
  setenv("XDG_CONFIG_HOME", path().c_str(), 1);
  unsetenv("WAYLAND_DISPLAY");  // xdotool reaches only X windows
}

Driver::Driver(viewer::Startup startup, const Scratch& scratch) {
  startup.window_size = startup.window_size.value_or(Size{1280, 720});
  startup.save_folder = scratch / ".";
  viewer_ = std::make_unique<viewer::Viewer>(startup);
  viewer_->keep_transcript(&transcript_);
  move({2, 2});
  until_shown();
}

void Driver::until(const std::string& what, const std::function<bool()>& holds, int extra_seconds) {
  // Drawing in software, on a busy machine, is slow.
  const std::chrono::seconds patience(extra_seconds + (viewer_->graphics().interop ? 30 : 60));
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw Error(fmt::format(
          "waited in vain for {}, with {} chosen and the failure `{}`; the window says:\n{}", what,
          state().version().name, results().failure,
          fmt::join(transcript_.texts | std::views::reverse, "|")));
    }
    viewer_->step(0.01);
  }
}

bool Driver::shown() {
  const auto& snapshot = results().snapshot;
  return snapshot && !state().loading && snapshot->request.image == state().image &&
         snapshot->request.settings == (is_users(state().operation())
                                            ? state().settings()
                                            : viewer::runnable(state(), state().settings())) &&
         (snapshot->kind() != Kind::table || snapshot->request.table == state().table);
}

void Driver::until_shown() {
  until("the chosen result", [&] { return shown(); });
}

void Driver::until_rest() {
  until("all work to end", [&] { return viewer_->at_rest(); });
}

void Driver::until_says(const std::string& words) {
  until("the words: " + words, [&] { return says(words); });
}

bool Driver::says(const std::string& words) const {
  return std::ranges::any_of(transcript_.texts, [&](const std::string& text) {
    return text.find(words) != std::string::npos;
  });
}

void Driver::send(std::vector<std::string> words) {
  words.insert(words.begin(), "xdotool");
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, "xdotool", nullptr, nullptr, arguments.data(), environ) != 0 ||
      waitpid(child, &status, 0) != child || status != 0) {
    throw Error(fmt::format("this failed: {}", fmt::join(words, " ")));
  }
  viewer_->step(0.02);
  until("the input to be drawn", [&] {
    viewer_->step(0);
    return !viewer_->input_pending();
  });
}

void Driver::press(const std::string& keys) { send({"key", keys}); }

void Driver::type(const std::string& text) { send({"type", "--delay", "1", "--", text}); }

void Driver::type_into(const std::string& slider, const std::string& text) {
  move(point_in(slider));
  send({"keydown", "ctrl"});
  send({"click", "1"});
  send({"keyup", "ctrl"});
  type(text);
  press("Return");
}

void Driver::enter_path(const std::string& path) {
  glfwSetClipboardString(nullptr, std::filesystem::absolute(path).c_str());
  press("ctrl+v");
  press("Return");
}

void Driver::add_step(const std::string& name, const std::string& after) {
  click(after.empty() ? "Add first" : "Add after " + after);
  click("Add " + name);
}

void Driver::use_chain(Operation last, const StepOptions& options) {
  viewer::Chains& chains = state().chains;
  chains.adopt(command_settings(last, options, {.known = chains.known_steps()}));
  choose_step(state(), chains.running().back());
  viewer_->draw();
}

void Driver::move(Point to) {
  Point window;
  glfwGetWindowPos(viewer_->window().handle(), &window.x, &window.y);
  send({"mousemove", std::to_string(window.x + to.x), std::to_string(window.y + to.y)});
}

void Driver::click(Point at, int button, int times) {
  move(at);
  send({"click", "--repeat", std::to_string(times), "--delay", "1", std::to_string(button)});
}

void Driver::hold(Point at) {
  move(at);
  send({"mousedown", "1"});
}

void Driver::release() { send({"mouseup", "1"}); }

void Driver::drag(Point from, Point to) {
  hold(from);
  move(to);
  release();
}

void Driver::open(const std::string& path) {
  press("ctrl+o");
  enter_path(path);
}

viewer::Transcript::Place Driver::place_of(const std::string& control) {
  until("the control " + control, [&] { return transcript_.controls.contains(control); });
  return transcript_.controls.at(control);
}

Point Driver::point_in(const std::string& control, double across, double down) {
  const auto place = place_of(control);
  return {static_cast<int>(place.left + across * (place.right - place.left)),
          static_cast<int>(place.top + down * (place.bottom - place.top))};
}

Point Driver::point_of_pixel(int x, int y) {
  const Size size = state().image->size();
  return point_in("Image", (x + 0.5) / size.width, (y + 0.5) / size.height);
}

io::Color color_at(const io::Picture& picture, Point at) {
  const std::uint8_t* pixel = picture.view().crop(at.x, at.y, {1, 1}).row(0);
  if (picture.channels == Channels::gray) return {pixel[0], pixel[0], pixel[0]};
  return {pixel[0], pixel[1], pixel[2]};
}

}  // namespace kernelscope::test
