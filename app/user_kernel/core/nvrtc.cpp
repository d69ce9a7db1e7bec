#include "app/user_kernel/core/nvrtc.hpp"

#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <memory>

#include "app/base/embedded.hpp"
#include "app/code/driver/shared_library.hpp"
#include "app/user_kernel/core/errors.hpp"
#include "app/user_kernel/core/format.hpp"
#include "app/user_kernel/core/source.hpp"
#include "app/user_kernel/core/standard_headers.hpp"

#define NVRTC(name) KERNELSCOPE_FUNCTION(library_, name)

namespace kernelscope::user_kernel {
namespace {

constexpr std::array format_headers{"kernelscope.cuh",        "kernelscope_exports.cuh",
                                    "kernelscope_number.cuh", "kernelscope_operation.cuh",
                                    "kernelscope_plan.cuh",   "kernelscope_types.cuh"};

constexpr int newest_major = std::max(13, CUDART_VERSION / 1000);

std::vector<std::string> places_to_look(std::vector<std::string> folders) {
  const char* const chosen = std::getenv("KERNELSCOPE_NVRTC");
  if (chosen != nullptr && *chosen != 0) return {chosen};
  for (std::string& folder : folders) folder += '/';
  for (const char* const variable : {"CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX"}) {
    if (const char* const root = std::getenv(variable)) {
      folders.insert(folders.end(), {concat(root, "/lib64/"), concat(root, "/lib/")});
    }
  }
  // The empty folder is the loader's own search.
  folders.insert(folders.end(), {KERNELSCOPE_TOOLKIT_LIBRARIES "/", "", "/usr/local/cuda/lib64/",
                                 "/opt/cuda/lib64/"});
  // A driver also runs the code of an older NVRTC.
  int driver = 0;
  cudaDriverGetVersion(&driver);
  std::vector<std::string> places;
  for (int major = driver > 0 ? driver / 1000 : newest_major; major >= 12; --major) {
    for (const std::string& folder : folders) {
      places.push_back(concat(folder, "libnvrtc.so.", major));
    }
  }
  return places;
}

void* open_nvrtc(const std::vector<std::string>& folders) {
  for (const std::string& place : places_to_look(folders)) {
    if (void* const library = dlopen(place.c_str(), RTLD_NOW)) return library;
  }
  throw KernelError(
      concat("NVRTC, which compiles it, was not found; install the CUDA Toolkit or conda-forge's "
             "cuda-nvrtc, or set KERNELSCOPE_NVRTC to the path of libnvrtc.so.",
             CUDART_VERSION / 1000));
}

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS) {
    throw KernelError(concat("NVRTC failed with error ", static_cast<int>(result)));
  }
}

std::string fetch(nvrtcProgram program, decltype(nvrtcGetPTXSize)* size_of,
                  decltype(nvrtcGetPTX)* get) {
  std::size_t size = 0;
  check(size_of(program, &size));
  std::string bytes(size, '\0');
  check(get(program, bytes.data()));
  return bytes;
}

}  // namespace

Nvrtc::Nvrtc(const std::vector<std::string>& folders) : library_(open_nvrtc(folders)) {
  int major = 0;
  int minor = 0;
  check(NVRTC(nvrtcVersion)(&major, &minor));
  std::array<char, PATH_MAX> origin{};
  dlinfo(library_, RTLD_DI_ORIGIN, origin.data());
  const std::string folder = origin.data();
  // NVRTC asks for its other half by name alone, which works anywhere once that is loaded.
  dlopen(concat(folder, "/libnvrtc-builtins.so.", major, ".", minor).c_str(), RTLD_NOW);

  // Warning 870 is about bytes that are not UTF-8, as in a comment saved as Latin-1, and 1301
  // about the friend in kernelscope_types.cuh. ptxas tells each kernel's registers.
  options_ = {"--std=c++20", "--generate-line-info", "--device-as-default-execution-space",
              "--diag-suppress=870,1301", "--ptxas-options=-v"};
  // The cache would start CUDA in this process for nothing.
  if (major * 100 + minor >= 1209) options_.emplace_back("--no-cache");
  // As the toolkit, conda and pip lay them out.
  for (const char* const include : {"/../include", "/../targets/x86_64-linux/include",
                                    "/../../cuda_runtime/include", "/../../cuda_cccl/include"}) {
    options_.push_back("--include-path=" + folder + include);
    options_.push_back("--include-path=" + folder + include + "/cccl");
  }
}

int Nvrtc::nearest_architecture(int architecture) const {
  int count = 0;
  check(NVRTC(nvrtcGetNumSupportedArchs)(&count));
  std::vector<int> rising(count);
  check(NVRTC(nvrtcGetSupportedArchs)(rising.data()));
  while (!rising.empty() && rising.back() > architecture) rising.pop_back();
  if (rising.empty()) throw KernelError(concat("NVRTC does not know sm_", architecture));
  return rising.back();
}

Build Nvrtc::compile(int architecture, const std::string& name, const std::string& folder,
                     const std::string& source) const {
  const int target = nearest_architecture(architecture);
  const bool native = target == architecture;
  const std::string target_option =
      concat("--gpu-architecture=", native ? "sm" : "compute", "_", target);
  const std::string folder_option = "--include-path=" + folder;
  std::vector options{target_option.c_str(), folder_option.c_str()};
  for (const std::string& option : options_) options.push_back(option.c_str());

  std::vector<const char*> header_names;
  std::vector<const char*> headers;
  // NVRTC would find these itself, but it stumbles over a byte order mark.
  Includes includes = read_includes(source, folder);
  includes.merge(standard_headers());
  for (const char* const header : format_headers) {
    includes[header] = embedded_file(concat("app/user_kernel/", header));
  }
  for (const auto& [include_name, text] : includes) {
    header_names.push_back(include_name.c_str());
    headers.push_back(text.c_str());
  }

  nvrtcProgram program = nullptr;
  const std::string whole = source + "\n\n#include <kernelscope_exports.cuh>\n";
  check(NVRTC(nvrtcCreateProgram)(&program, whole.c_str(), name.c_str(), headers.size(),
                                  headers.data(), header_names.data()));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(
      &program, NVRTC(nvrtcDestroyProgram));
  std::vector<std::string> exports{"KERNELSCOPE_DECLARED"};
  for (int place = 0; place < ks::internal::most_kernels + ks::internal::most_constants; ++place) {
    exports.push_back(concat("KERNELSCOPE_SYMBOL(", place, ")"));
  }
  for (const std::string& each : exports) {
    check(NVRTC(nvrtcAddNameExpression)(program, each.c_str()));
  }
  const nvrtcResult result = NVRTC(nvrtcCompileProgram)(program, options.size(), options.data());

  Build build;
  build.log = fetch(program, NVRTC(nvrtcGetProgramLogSize), NVRTC(nvrtcGetProgramLog));
  std::erase(build.log, '\0');
  if (result != NVRTC_SUCCESS) return build;
  for (const std::string& each : exports) {
    const char* symbol = nullptr;
    check(NVRTC(nvrtcGetLoweredName)(program, each.c_str(), &symbol));
    (&each == exports.data() ? build.declared : build.symbols.emplace_back()) = symbol;
  }
  build.ptx = fetch(program, NVRTC(nvrtcGetPTXSize), NVRTC(nvrtcGetPTX));
  build.ptx.pop_back();  // its terminating zero
  if (native) build.cubin = fetch(program, NVRTC(nvrtcGetCUBINSize), NVRTC(nvrtcGetCUBIN));
  return build;
}

}  // namespace kernelscope::user_kernel
