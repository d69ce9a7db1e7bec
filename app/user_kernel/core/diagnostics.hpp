// Reading NVRTC's log.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/user_kernel/core/compiled_file.hpp"

namespace kernelscope::user_kernel {

// What to tell someone whose file lacks a part.
constexpr std::string_view required_parts =
    "a kernel's file needs `#define KERNELSCOPE_FORMAT 1`, `#include <kernelscope.cuh>`, "
    "`constexpr ks::Launch launch{};` and one `__global__ void kernel(JOB job)`, where JOB is "
    "ks::Gray, ks::Blur, ks::Sobel, ks::Canny or ks::Boxes";

constexpr std::string_view required_parts_of_format_2 =
    "a file in format 2 needs `#include <kernelscope.cuh>` and one "
    "`constexpr void describe(ks::Operation& op)`";

constexpr std::string_view advice_for_plain_cuda =
    "this is plain CUDA, which does not say how its kernels are launched; `kernelscope "
    "new-operation NAME` writes a file that does, and your kernel can be pasted into it";

// `name` is what NVRTC was told that the file is called.
std::vector<Diagnostic> parse_log(std::string_view log, std::string_view name,
                                  std::string_view source);

// What ptxas says that a kernel uses. It has no name yet.
Entry parse_usage(std::string_view log, const std::string& symbol);

// Lines like "path:12: error: message", each followed by that line of the source.
std::string format_diagnostics(const std::vector<Diagnostic>& diagnostics, std::string_view path,
                               std::string_view source);

}  // namespace kernelscope::user_kernel
