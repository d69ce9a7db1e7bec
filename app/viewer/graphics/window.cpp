#include "app/viewer/graphics/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "kernelscope/error.hpp"

namespace kernelscope::viewer {
namespace {

[[noreturn]] void give_up(std::string_view what, std::string_view cure) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  const std::string message =
      fmt::format("{} ({}); {}", what, cause != nullptr ? cause : "no reason given", cure);
  glfwTerminate();
  throw Error(message);
}

Window& owner_of(GLFWwindow* window) {
  return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

Size most_of_the_screen() {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  Size area{1280, 720};
  if (monitor != nullptr)
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &area.width, &area.height);
  return {std::max(area.width * 9 / 10, std::min(area.width, 1280)),
          std::max(area.height * 9 / 10, std::min(area.height, 720))};
}

}  // namespace

Window::Window(std::optional<Size> size) {
  // Left to itself, GLFW tries Wayland where there is none, which prints an error.
  if (std::getenv("WAYLAND_DISPLAY") == nullptr) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  if (glfwInit() == GLFW_FALSE) {
    give_up("there is no display to open a window on",
            "run it on a desktop or through `ssh -X`; the other commands need none");
  }
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "kernelscope");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "kernelscope");
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "kernelscope");
  const Size wanted = size ? *size : most_of_the_screen();
  window_ = glfwCreateWindow(wanted.width, wanted.height, "Kernelscope", nullptr, nullptr);
  if (window_ != nullptr) glfwMakeContextCurrent(window_);
  if (window_ == nullptr || gladLoadGL(glfwGetProcAddress) == 0) {
    give_up("the display offers no OpenGL 3.3", "install the GPU's OpenGL driver, or Mesa");
  }
  glfwSwapInterval(1);
  glfwSetWindowSizeLimits(window_, 800, 450, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwSetWindowUserPointer(window_, this);
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    owner_of(window).dropped_.assign(paths, paths + count);
    owner_of(window).wake();
  });
  glfwSetWindowIconifyCallback(window_, [](GLFWwindow* window, int) { owner_of(window).wake(); });
  glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { owner_of(window).wake(); });
  glfwSetFramebufferSizeCallback(window_,
                                 [](GLFWwindow* window, int, int) { owner_of(window).wake(); });
  glfwSetWindowContentScaleCallback(
      window_, [](GLFWwindow* window, float, float) { owner_of(window).wake(); });
}

Window::~Window() { glfwTerminate(); }

void Window::show() { glfwShowWindow(window_); }
void Window::hide() { glfwHideWindow(window_); }

void Window::set_title(const std::string& title) {
  if (title == title_) return;
  title_ = title;
  glfwSetWindowTitle(window_, title.c_str());
}

void Window::present() { glfwSwapBuffers(window_); }

bool Window::wait(std::optional<double> seconds) {
  if (!seconds) {
    glfwWaitEvents();
  } else if (*seconds > 0) {
    glfwWaitEventsTimeout(*seconds);
  } else {
    glfwPollEvents();
  }
  return woken_.exchange(false);
}

void Window::wake() {
  woken_ = true;
  glfwPostEmptyEvent();
}

bool Window::closing() const { return glfwWindowShouldClose(window_) != GLFW_FALSE; }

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
  // Wayland enlarges the framebuffer instead of the window.
  if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) return 1;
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
