#include "app/viewer/graphics/egl.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <system_error>

#include "app/base/descriptor.hpp"
#include "app/viewer/graphics/scoped_variable.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope::viewer {
namespace {

constexpr const char* nvidia_driver = "libEGL_nvidia.so.0";
constexpr const char* driver_files_variable = "__EGL_VENDOR_LIBRARY_FILENAMES";
constexpr const char* driver_folders_variable = "__EGL_VENDOR_LIBRARY_DIRS";

// Empty if it is there, and nobody has chosen EGL's drivers.
std::string find_nvidia_problem() {
  for (const char* variable : {driver_files_variable, driver_folders_variable}) {
    if (std::getenv(variable) != nullptr)
      return fmt::format("{} limits EGL's drivers, so try without it", variable);
  }
  if (dlopen(nvidia_driver, RTLD_LAZY) != nullptr) return {};
  return fmt::format(
      "to draw on an NVIDIA GPU, install its driver's OpenGL part, or start the container with "
      "NVIDIA_DRIVER_CAPABILITIES=all ({})",
      dlerror());
}

// libEGL knows a driver only by a JSON file, and containers often get NVIDIA's library without it.
// This adds such a file to the system's, which does no harm if it is one too many.
class NvidiaRegistration {
 public:
  NvidiaRegistration() {
    const std::string json = fmt::format(
        R"({{"file_format_version": "1.0.0", "ICD": {{"library_path": "{}"}}}})", nvidia_driver);
    if (write(file_.get(), json.data(), json.size()) < 0) return;
    std::string files = fmt::format("/proc/self/fd/{}", file_.get());
    for (const char* folder : {"/etc/glvnd/egl_vendor.d", "/usr/share/glvnd/egl_vendor.d"}) {
      std::error_code missing;
      for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
        if (entry.path().extension() == ".json") files += ':' + entry.path().string();
      }
    }
    variable_.emplace(driver_files_variable, files);
  }

 private:
  Descriptor file_{memfd_create("nvidia.json", MFD_CLOEXEC)};
  std::optional<ScopedVariable> variable_;
};

// The libraries stay loaded, as drivers leave threads and exit handlers behind.
PFNEGLGETPROCADDRESSPROC load_libegl() {
  // Beside EGL, Dear ImGui takes its functions from this if it is there, and keeps them after
  // closing it, which would crash a second window.
  dlopen("libOpenGL.so.0", RTLD_LAZY);
  void* const library = dlopen("libEGL.so.1", RTLD_LAZY);
  void* const entry = library != nullptr ? dlsym(library, "eglGetProcAddress") : nullptr;
  if (entry == nullptr)
    throw Error(fmt::format("EGL does not load ({}); install it (apt install libegl1)", dlerror()));
  return reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(entry);
}

}  // namespace

Egl::Egl() : nvidia_problem(find_nvidia_problem()) {
  std::optional<NvidiaRegistration> registration;
  if (nvidia_problem.empty()) registration.emplace();
  get_proc_address = load_libegl();

  const auto load = [this]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(get_proc_address(name));
    return function != nullptr;
  };
  PFNEGLQUERYDEVICESEXTPROC query_devices = nullptr;
  const bool complete =
      load(query_devices, "eglQueryDevicesEXT") && load(get_error, "eglGetError") &&
      load(query_device_attribute, "eglQueryDeviceAttribEXT") &&
      load(query_device_string, "eglQueryDeviceStringEXT") &&
      load(get_platform_display, "eglGetPlatformDisplayEXT") && load(initialize, "eglInitialize") &&
      load(terminate, "eglTerminate") && load(bind_api, "eglBindAPI") &&
      load(choose_config, "eglChooseConfig") && load(get_config_attribute, "eglGetConfigAttrib") &&
      load(create_pbuffer_surface, "eglCreatePbufferSurface") &&
      load(destroy_surface, "eglDestroySurface") && load(create_context, "eglCreateContext") &&
      load(make_current, "eglMakeCurrent");

  EGLint count = 0;
  if (complete && query_devices(0, nullptr, &count) == EGL_TRUE && count > 0) {
    devices.resize(count);
    devices.resize(query_devices(count, devices.data(), &count) == EGL_TRUE ? count : 0);
  }
  if (devices.empty()) {
    throw Error(
        fmt::format("EGL finds no device to draw on; {}; {}", software_driver_cure,
                    nvidia_problem.empty() ? "NVIDIA's driver lists none" : nvidia_problem));
  }
}

}  // namespace kernelscope::viewer
