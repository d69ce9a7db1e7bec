// A window with a current OpenGL 3.3 context, on a desktop or offscreen. One at a time, on the
// main thread.
#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "app/io/image.hpp"

struct GLFWwindow;

namespace kernelscope::viewer {

class OffscreenContext;

// Lets a window do without a display that is missing, dead or has no OpenGL.
struct OffscreenFallback {
  int cuda_device = 0;  // the best one to draw on
  bool skips_desktop = false;
};

class Window {
 public:
  // Hidden until show(). With no size, it takes most of the screen.
  explicit Window(std::optional<Size> size, std::optional<OffscreenFallback> fallback = {});
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  void show();
  void hide();
  void set_title(const std::string& title);
  [[nodiscard]] const std::string& title() const { return title_; }
  void present();
  // As a desktop of that scale would. Throws an Error if there is no room.
  void resize_offscreen(Size size, float scale);

  // Handles events, waiting for at most `seconds`, or for ever, if there are none. Returns whether
  // something other than the mouse and the keys calls for a new frame.
  bool wait(std::optional<double> seconds);
  // Ends a wait(), from any thread.
  void wake();

  [[nodiscard]] GLFWwindow* handle() const { return window_; }
  // Null on a desktop.
  [[nodiscard]] const OffscreenContext* offscreen() const { return offscreen_.get(); }
  // Whether the desktop has asked to close it since the last call.
  bool take_close_request();
  [[nodiscard]] bool minimised() const;
  [[nodiscard]] Size framebuffer_size() const;
  // What the desktop asks text to be enlarged by, beyond the framebuffer's own density.
  [[nodiscard]] float desktop_scale() const;

  // The files dropped since the last call.
  std::vector<std::string> take_dropped();

  // What has been drawn and not yet presented.
  [[nodiscard]] io::Picture read_pixels() const;

 private:
  void open_on_desktop(std::optional<Size> size);
  void open_offscreen(Size size, int cuda_device);
  void follow_scale(float scale);

  GLFWwindow* window_ = nullptr;
  std::unique_ptr<OffscreenContext> offscreen_;
  float offscreen_scale_ = 1;
  std::optional<Size> own_choice_;  // its size, if none was asked for
  std::atomic<bool> woken_ = false;
  // With no display, GLFW does not wait.
  std::mutex waking_;
  std::condition_variable wakened_;
  std::string title_;
  std::vector<std::string> dropped_;
};

}  // namespace kernelscope::viewer
