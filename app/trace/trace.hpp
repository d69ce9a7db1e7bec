// What one traced run of a version did, tied to its source.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/trace/limits/verdict.hpp"
#include "app/trace/recorder.hpp"

namespace kernelscope::trace {

struct KernelTrace : KernelRecord {
  std::shared_ptr<const Probed> probed = {};  // whose sites the counters and requests are of
  KernelReport report = {};                   // of runs without probes
  Verdict verdict = {};
};

struct Trace {
  Size image = {};                  // that its rates count, and in which the pixel lies
  std::optional<Pixel> pixel = {};  // that was followed
  std::vector<KernelTrace> kernels = {};
  std::vector<Surface> surfaces = {};
  double time_us = 0;  // of the version, without probes
  double floor_us = 0;
  double launch_us = 0;  // of an empty kernel
  Size input = image;

  // One block in this many was traced, in the kernel that was sampled most thinly.
  [[nodiscard]] Count stride() const;
  // The one whose blocks have the chosen shape, or else the first.
  [[nodiscard]] const KernelTrace& main_kernel() const;
  [[nodiscard]] const KernelTrace& longest_kernel() const;
};

std::string_view name_of(Space space);
std::string_view name_of(Access access);
std::string_view name_of(Role role);
std::string_view name_of(Metric metric);

// Greatest for the kernel that stands for its version: the first whose blocks have the chosen
// shape, or else the one that moves most.
inline int prominence(const Grid& grid) { return grid.shaped ? INT32_MAX : grid.pixel_bytes; }

}  // namespace kernelscope::trace
