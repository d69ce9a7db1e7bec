#include "app/viewer/graphics/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <span>
#include <string_view>
#include <utility>

#include "app/viewer/graphics/offscreen_context.hpp"
#include "app/viewer/graphics/scoped_variable.hpp"
#include "app/viewer/graphics/window_size.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope::viewer {
namespace {

constexpr Size default_offscreen_size{1920, 1080};

[[noreturn]] void give_up(std::string_view what) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  const std::string message =
      fmt::format("{} ({})", what, cause != nullptr ? cause : "no reason given");
  glfwTerminate();
  throw Error(message);
}

bool start_glfw(int platform) {
  glfwInitHint(GLFW_PLATFORM, platform);
  return glfwInit() == GLFW_TRUE;
}

Window& owner_of(GLFWwindow* window) {
  return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

bool on_wayland() { return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND; }

// Wayland has no primary screen, and does not say where a window will open.
std::vector<Screen> screens_to_fit() {
  int count = 0;
  GLFWmonitor** const monitors = glfwGetMonitors(&count);
  std::vector<Screen> screens;
  for (GLFWmonitor* monitor : std::span(monitors, on_wayland() ? count : std::min(count, 1))) {
    Screen& screen = screens.emplace_back();
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &screen.work_area.width,
                           &screen.work_area.height);
    if (on_wayland()) glfwGetMonitorContentScale(monitor, &screen.pixels_per_unit, nullptr);
  }
  return screens;
}

void limit_shrinking(GLFWwindow* window, Size opening) {
  const Size least = least_size(opening);
  glfwSetWindowSizeLimits(window, least.width, least.height, GLFW_DONT_CARE, GLFW_DONT_CARE);
}

}  // namespace

Window::Window(std::optional<Size> size, std::optional<OffscreenFallback> fallback) {
  if (fallback && fallback->skips_desktop) {
    open_offscreen(size.value_or(default_offscreen_size), fallback->cuda_device);
    return;
  }
  try {
    open_on_desktop(size);
  } catch (const Error& no_desktop) {
    if (!fallback) {
      throw Error(
          fmt::format("{}; run it on a desktop, or in a browser with `view --serve`, or save its "
                      "picture with `view --screenshot FILE`; the other commands need no display",
                      no_desktop.what()));
    }
    try {
      open_offscreen(size.value_or(default_offscreen_size), fallback->cuda_device);
    } catch (const Error& no_egl) {
      throw Error(fmt::format("{}, and {}", no_desktop.what(), no_egl.what()));
    }
  }
}

void Window::open_on_desktop(std::optional<Size> size) {
  // Left to itself, GLFW tries Wayland where there is none, which prints an error.
  const bool may_be_wayland = std::getenv("WAYLAND_DISPLAY") != nullptr;
  if (!start_glfw(may_be_wayland ? GLFW_ANY_PLATFORM : GLFW_PLATFORM_X11))
    give_up("there is no display to open a window on");
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "kernelscope");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "kernelscope");
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "kernelscope");
  if (!size) own_choice_ = opening_size(screens_to_fit());
  const Size wanted = size ? *size : *own_choice_;
  window_ = glfwCreateWindow(wanted.width, wanted.height, "Kernelscope", nullptr, nullptr);
  if (window_ != nullptr) glfwMakeContextCurrent(window_);
  if (window_ == nullptr || gladLoadGL(glfwGetProcAddress) == 0) {
    give_up("there is no display with OpenGL 3.3, which takes the GPU's OpenGL driver or Mesa");
  }
  glfwSwapInterval(1);
  limit_shrinking(window_, wanted);
  glfwSetWindowUserPointer(window_, this);
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    owner_of(window).dropped_.assign(paths, paths + count);
    owner_of(window).wake();
  });
  glfwSetWindowIconifyCallback(window_, [](GLFWwindow* window, int) { owner_of(window).wake(); });
  glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { owner_of(window).wake(); });
  glfwSetFramebufferSizeCallback(window_,
                                 [](GLFWwindow* window, int, int) { owner_of(window).wake(); });
  glfwSetWindowContentScaleCallback(window_, [](GLFWwindow* window, float scale, float) {
    owner_of(window).follow_scale(scale);
    owner_of(window).wake();
  });
}

// GLFW's null platform keeps the size and stands in for the mouse and the keys, so the interface
// sees no difference. Only the context is not GLFW's, whose own way to EGL fails on NVIDIA.
void Window::open_offscreen(Size size, int cuda_device) {
  {
    // NVIDIA's EGL tries the X display that is named, even for a device.
    const ScopedVariable no_x_display("DISPLAY", std::nullopt);
    offscreen_ = std::make_unique<OffscreenContext>(size, cuda_device);
  }
  if (start_glfw(GLFW_PLATFORM_NULL)) {
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    window_ = glfwCreateWindow(size.width, size.height, "Kernelscope", nullptr, nullptr);
  }
  if (window_ == nullptr) give_up("GLFW cannot do without one");
}

// Only while the size is still its own choice, and not the user's or the desktop's.
void Window::follow_scale(float scale) {
  Size size;
  glfwGetWindowSize(window_, &size.width, &size.height);
  if (!on_wayland() || size != own_choice_) return;
  own_choice_ = opening_size(screens_to_fit(), scale);
  limit_shrinking(window_, *own_choice_);
  glfwSetWindowSize(window_, own_choice_->width, own_choice_->height);
}

Window::~Window() { glfwTerminate(); }

void Window::show() {
  // Offscreen it would gain the focus, and with it a pointer that hovers over something.
  if (!offscreen_) glfwShowWindow(window_);
}

void Window::hide() { glfwHideWindow(window_); }

void Window::set_title(const std::string& title) {
  if (title == title_) return;
  title_ = title;
  glfwSetWindowTitle(window_, title.c_str());
}

void Window::present() { offscreen_ ? glFinish() : glfwSwapBuffers(window_); }

void Window::resize_offscreen(Size size, float scale) {
  offscreen_scale_ = scale;
  if (size == framebuffer_size()) return;
  offscreen_->resize(size);
  glfwSetWindowSize(window_, size.width, size.height);
}

bool Window::wait(std::optional<double> seconds) {
  if (offscreen_) {
    std::unique_lock lock(waking_);
    const auto is_woken = [this] { return woken_.load(); };
    if (seconds) {
      wakened_.wait_for(lock, std::chrono::duration<double>(*seconds), is_woken);
    } else {
      wakened_.wait(lock, is_woken);
    }
  } else if (!seconds) {
    glfwWaitEvents();
  } else if (*seconds > 0) {
    glfwWaitEventsTimeout(*seconds);
  } else {
    glfwPollEvents();
  }
  return woken_.exchange(false);
}

void Window::wake() {
  {
    const std::scoped_lock lock(waking_);
    woken_ = true;
  }
  wakened_.notify_one();
  glfwPostEmptyEvent();
}

bool Window::take_close_request() {
  const bool is_asked = glfwWindowShouldClose(window_) != GLFW_FALSE;
  glfwSetWindowShouldClose(window_, GLFW_FALSE);
  return is_asked;
}

bool Window::minimised() const {
  return glfwGetWindowAttrib(window_, GLFW_ICONIFIED) != GLFW_FALSE ||
         framebuffer_size().pixels() == 0;
}

Size Window::framebuffer_size() const {
  Size size;
  glfwGetFramebufferSize(window_, &size.width, &size.height);
  return size;
}

float Window::desktop_scale() const {
  if (offscreen_) return offscreen_scale_;
  // Wayland enlarges the framebuffer instead of the window.
  if (on_wayland()) return 1;
  float scale = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  return scale;
}

std::vector<std::string> Window::take_dropped() { return std::exchange(dropped_, {}); }

io::Picture Window::read_pixels() const {
  const Size size = framebuffer_size();
  io::Picture picture;
  picture.reshape(size, Channels::rgb);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE, picture.row(0));
  for (int y = 0; y < size.height / 2; ++y) {
    std::swap_ranges(picture.row(y), picture.row(y + 1), picture.row(size.height - 1 - y));
  }
  return picture;
}

}  // namespace kernelscope::viewer
