// A current OpenGL 3.3 context that needs no display. Its default framebuffer is an EGL pbuffer,
// so whatever draws into a window draws into this.
#pragma once

#include <string>

#include "app/viewer/graphics/egl.hpp"
#include "kernelscope/image.hpp"

namespace kernelscope::viewer {

class OffscreenContext {
 public:
  // On that CUDA device if it can draw, else in software, else on any other GPU. Throws an Error
  // with the cure.
  OffscreenContext(Size size, int cuda_device);
  OffscreenContext(const OffscreenContext&) = delete;
  OffscreenContext& operator=(const OffscreenContext&) = delete;
  ~OffscreenContext() { close(); }

  // Throws an Error, and stays as it was, if the device has no room.
  void resize(Size size);

  // Empty if the CUDA device draws.
  [[nodiscard]] const std::string& why_not_on_cuda_device() const { return why_elsewhere_; }

 private:
  void open(EGLDeviceEXT device, Size size);
  void close();

  Egl egl_;
  EGLDisplay display_ = EGL_NO_DISPLAY;
  EGLConfig config_ = nullptr;
  EGLContext context_ = EGL_NO_CONTEXT;
  EGLSurface surface_ = EGL_NO_SURFACE;
  std::string why_elsewhere_;
};

}  // namespace kernelscope::viewer
