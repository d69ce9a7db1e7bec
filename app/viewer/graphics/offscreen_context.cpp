#include "app/viewer/graphics/offscreen_context.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "kernelscope/error.hpp"

namespace kernelscope::viewer {
namespace {

// Best first. Another GPU comes last, as on a shared server it is somebody else's.
enum class DeviceKind : std::uint8_t { cuda_device, software, other_gpu };

DeviceKind kind_of_device(const Egl& egl, EGLDeviceEXT device, int cuda_device) {
  // EGL's own order ignores CUDA_VISIBLE_DEVICES, but this is the number that CUDA uses.
  EGLAttrib number = -1;
  if (egl.query_device_attribute(device, EGL_CUDA_DEVICE_NV, &number) == EGL_TRUE &&
      number == cuda_device) {
    return DeviceKind::cuda_device;
  }
  const char* const listed = egl.query_device_string(device, EGL_EXTENSIONS);
  const std::string_view extensions = listed != nullptr ? listed : "";
  return extensions.find("EGL_MESA_device_software") != std::string_view::npos
             ? DeviceKind::software
             : DeviceKind::other_gpu;
}

void check_egl(const Egl& egl, bool succeeded, std::string_view doing) {
  if (!succeeded) throw Error(fmt::format("EGL error {:#x} while {}", egl.get_error(), doing));
}

EGLConfig eight_bit_config(const Egl& egl, EGLDisplay display) {
  constexpr std::array wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                              EGL_OPENGL_BIT,   EGL_RED_SIZE,    8,
                              EGL_NONE};
  std::array<EGLConfig, 256> configs{};
  EGLint count = 0;
  egl.choose_config(display, wanted.data(), configs.data(), configs.size(), &count);
  // Deeper ones come first, and would blend to other values than a window does.
  for (EGLConfig config : std::span(configs).first(count)) {
    EGLint bits = 0;
    egl.get_config_attribute(display, config, EGL_RED_SIZE, &bits);
    if (bits == 8) return config;
  }
  throw Error("EGL offers no 8-bit framebuffer for OpenGL");
}

}  // namespace

OffscreenContext::OffscreenContext(Size size, int cuda_device)
    : why_elsewhere_(egl_.nvidia_problem.empty() ? "NVIDIA's EGL driver does not list that GPU"
                                                 : egl_.nvidia_problem) {
  std::vector<std::pair<DeviceKind, EGLDeviceEXT>> devices;
  devices.reserve(egl_.devices.size());
  for (EGLDeviceEXT device : egl_.devices)
    devices.emplace_back(kind_of_device(egl_, device, cuda_device), device);
  std::ranges::stable_sort(devices, {}, [](const auto& each) { return each.first; });

  std::string first_failure;
  for (const auto& [kind, device] : devices) {
    try {
      open(device, size);
      if (kind == DeviceKind::cuda_device) why_elsewhere_.clear();
      return;
    } catch (const Error& error) {
      close();
      if (first_failure.empty()) first_failure = error.what();
      if (kind == DeviceKind::cuda_device)
        why_elsewhere_ = fmt::format("that GPU gave {}", error.what());
    }
  }
  throw Error(fmt::format("no device can draw ({}); {}", first_failure, software_driver_cure));
}

void OffscreenContext::open(EGLDeviceEXT device, Size size) {
  display_ = egl_.get_platform_display(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  check_egl(egl_, egl_.initialize(display_, nullptr, nullptr) == EGL_TRUE, "starting the driver");
  check_egl(egl_, egl_.bind_api(EGL_OPENGL_API) == EGL_TRUE, "asking for OpenGL");
  config_ = eight_bit_config(egl_, display_);

  constexpr std::array version{EGL_CONTEXT_MAJOR_VERSION,
                               3,
                               EGL_CONTEXT_MINOR_VERSION,
                               3,
                               EGL_CONTEXT_OPENGL_PROFILE_MASK,
                               EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                               EGL_NONE};
  context_ = egl_.create_context(display_, config_, EGL_NO_CONTEXT, version.data());
  check_egl(egl_, context_ != EGL_NO_CONTEXT, "asking for OpenGL 3.3");
  surface_ = EGL_NO_SURFACE;
  resize(size);
  check_egl(egl_, gladLoadGL(egl_.get_proc_address) != 0, "loading OpenGL");
}

void OffscreenContext::resize(Size size) {
  const std::array extent{EGL_WIDTH, size.width, EGL_HEIGHT, size.height, EGL_NONE};
  EGLSurface surface = egl_.create_pbuffer_surface(display_, config_, extent.data());
  check_egl(egl_,
            surface != EGL_NO_SURFACE &&
                egl_.make_current(display_, surface, surface, context_) == EGL_TRUE,
            fmt::format("making a framebuffer of {}x{}", size.width, size.height));
  if (surface_ != EGL_NO_SURFACE) egl_.destroy_surface(display_, surface_);
  surface_ = surface;
}

// The context and the pbuffer go with the display.
void OffscreenContext::close() {
  if (display_ == EGL_NO_DISPLAY) return;
  egl_.make_current(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  egl_.terminate(std::exchange(display_, EGL_NO_DISPLAY));
}

}  // namespace kernelscope::viewer
