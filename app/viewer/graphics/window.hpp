// A desktop window with a current OpenGL 3.3 context. One at a time, on the main thread.
#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "app/io/image.hpp"

struct GLFWwindow;

namespace kernelscope::viewer {

class Window {
 public:
  // Hidden until show(). With no size, it takes most of the screen.
  explicit Window(std::optional<Size> size);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  void show();
  void hide();
  void set_title(const std::string& title);
  void present();

  // Handles events, waiting for at most `seconds`, or for ever, if there are none. Returns whether
  // something other than the mouse and the keys calls for a new frame.
  bool wait(std::optional<double> seconds);
  // Ends a wait(), from any thread.
  void wake();

  [[nodiscard]] GLFWwindow* handle() const { return window_; }
  [[nodiscard]] bool closing() const;
  [[nodiscard]] bool minimised() const;
  [[nodiscard]] Size framebuffer_size() const;
  // What the desktop asks text to be enlarged by, beyond the framebuffer's own density.
  [[nodiscard]] float desktop_scale() const;

  // The files dropped since the last call.
  std::vector<std::string> take_dropped();

  // What has been drawn and not yet presented.
  [[nodiscard]] io::Picture read_pixels() const;

 private:
  GLFWwindow* window_ = nullptr;
  std::atomic<bool> woken_ = false;
  std::string title_;
  std::vector<std::string> dropped_;
};

}  // namespace kernelscope::viewer
