#include "app/trace/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/base/text.hpp"

namespace kernelscope::trace {

Count Trace::stride() const {
  return std::ranges::max_element(kernels, {}, &KernelRecord::stride)->stride;
}

const KernelTrace& Trace::main_kernel() const {
  return *std::ranges::max_element(
      kernels, {}, [](const KernelTrace& kernel) { return prominence(kernel.launch.grid); });
}

const KernelTrace& Trace::longest_kernel() const {
  return *std::ranges::max_element(
      kernels, {}, [](const KernelTrace& kernel) { return kernel.report.total_us; });
}

// A kernel that several versions share lies in a header of its operation's folder.
Line own_line(const SharedPlace& place) {
  const assembly::Place* in_folder = nullptr;
  const assembly::Place* outermost = nullptr;
  for (const assembly::Place* at = place.get(); at != nullptr; at = at->inlined_at.get()) {
    if (at->file.ends_with(".cu")) return {at->file, at->line};
    const bool is_helper =
        at->file.starts_with("gpu/runtime/") || at->file.starts_with("gpu/device/");
    if (in_folder == nullptr && at->file.starts_with("gpu/") && !is_helper) in_folder = at;
    outermost = at;
  }
  const assembly::Place* own = in_folder != nullptr ? in_folder : outermost;
  return own != nullptr ? Line{own->file, own->line} : Line{};
}

std::string name_of(const Line& line, std::string_view own_file) {
  return line.file == own_file ? fmt::format("line {}", line.number)
                               : fmt::format("line {} of {}", line.number, file_name_of(line.file));
}

std::string_view name_of(Space space) {
  return std::array{"global", "shared", "local", "constant"}.at(static_cast<std::size_t>(space));
}

std::string_view name_of(Access access) {
  return std::array{"load", "store", "atomic"}.at(static_cast<std::size_t>(access));
}

std::string_view name_of(Role role) {
  return std::array{"input", "output", "scratch"}.at(static_cast<std::size_t>(role));
}

std::string_view name_of(Metric metric) {
  return std::array{"ptx", "sectors", "wavefronts", "atomics", "time"}.at(
      static_cast<std::size_t>(metric));
}

}  // namespace kernelscope::trace
