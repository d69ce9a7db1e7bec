// EGL and its drivers, loaded at run time because a machine may lack them.
#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <string>
#include <vector>

namespace kernelscope::viewer {

struct Egl {
  // Throws an Error with the cure if there is no libEGL, or no driver has a device.
  Egl();

  std::vector<EGLDeviceEXT> devices;
  std::string nvidia_problem;  // why NVIDIA's driver was not offered to EGL, with the cure

  PFNEGLGETPROCADDRESSPROC get_proc_address = nullptr;
  PFNEGLGETERRORPROC get_error = nullptr;
  PFNEGLQUERYDEVICEATTRIBEXTPROC query_device_attribute = nullptr;
  PFNEGLQUERYDEVICESTRINGEXTPROC query_device_string = nullptr;
  PFNEGLGETPLATFORMDISPLAYEXTPROC get_platform_display = nullptr;
  PFNEGLINITIALIZEPROC initialize = nullptr;
  PFNEGLTERMINATEPROC terminate = nullptr;
  PFNEGLBINDAPIPROC bind_api = nullptr;
  PFNEGLCHOOSECONFIGPROC choose_config = nullptr;
  PFNEGLGETCONFIGATTRIBPROC get_config_attribute = nullptr;
  PFNEGLCREATEPBUFFERSURFACEPROC create_pbuffer_surface = nullptr;
  PFNEGLDESTROYSURFACEPROC destroy_surface = nullptr;
  PFNEGLCREATECONTEXTPROC create_context = nullptr;
  PFNEGLMAKECURRENTPROC make_current = nullptr;
};

inline constexpr const char* software_driver_cure =
    "to draw in software, install Mesa (apt install libegl-mesa0 libgl1-mesa-dri)";

}  // namespace kernelscope::viewer
