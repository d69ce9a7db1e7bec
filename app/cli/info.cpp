// kernelscope info: what this machine offers, and the cure for what it lacks.
#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "app/batch/batch.hpp"
#include "app/cli/arguments/options.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/viewer/graphics_report.hpp"
#include "kernelscope/device.hpp"

namespace kernelscope::cli {
namespace {

void print_fact(std::string_view name, std::string_view value) {
  print_result(fmt::format("{:<12} {}\n", name, value));
}

std::string describe_gpu() {
  const DeviceFacts gpu = current_device();
  return fmt::format("{}: {}, sm_{}, {} multiprocessors, {} MiB of memory, {} MiB of L2 cache",
                     gpu.index, gpu.name, gpu.architecture, gpu.multiprocessors,
                     gpu.memory_bytes >> 20U, gpu.l2_bytes >> 20U);
}

int info(std::optional<int> device) {
  print_fact("kernelscope", fmt::format("{}, built with CUDA {}.{}", KERNELSCOPE_VERSION,
                                        CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10));
  print_fact("CPU", counted(usable_cores(), "core"));

  const std::string driver = driver_cuda_version();
  print_fact("driver", driver.empty() ? "none" : "supports CUDA " + driver);
  const auto problem = try_use_device(device.value_or(0));
  print_fact("GPU", problem ? problem->message : describe_gpu());

  const viewer::GraphicsReport graphics =
      viewer::report_graphics(problem ? std::nullopt : std::optional(device.value_or(0)));
  const bool has_opengl = !graphics.renderer.empty();
  print_fact("OpenGL", has_opengl ? fmt::format("{}, {}", graphics.renderer, graphics.version)
                                  : graphics.problem);
  const std::string obstacle = has_opengl ? graphics.problem : "it needs OpenGL";
  print_fact("interop", graphics.interop ? "yes" : "no: " + obstacle);
  return exit_success;
}

}  // namespace

void add_info(Program& program) {
  const auto device = std::make_shared<std::optional<int>>();
  Command command =
      program.add({"info", "Report the GPU, the driver, OpenGL and interop", {"", "--device 1"}},
                  [device] { return info(*device); });
  add_device_option(command, *device);
}

}  // namespace kernelscope::cli
