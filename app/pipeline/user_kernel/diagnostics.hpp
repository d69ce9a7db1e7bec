// Reading NVRTC's log.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/pipeline/user_kernel/kernel.hpp"

namespace kernelscope::user_kernel {

// What to tell someone whose file lacks a part.
constexpr std::string_view required_parts =
    "a kernel's file needs `#define KERNELSCOPE_FORMAT 1`, `#include <kernelscope.cuh>`, "
    "`constexpr ks::Launch launch{};` and one `__global__ void kernel(JOB job)`, where JOB is "
    "ks::Gray, ks::Blur, ks::Sobel, ks::Canny or ks::Boxes";

// `name` is what NVRTC was told that the file is called.
std::vector<Diagnostic> parse_log(std::string_view log, std::string_view name);

// Lines like "path:12: error: message", each followed by that line of the source.
std::string format_diagnostics(const std::vector<Diagnostic>& diagnostics, std::string_view path,
                               std::string_view source);

}  // namespace kernelscope::user_kernel
