// Files built into the program: fonts, shaders, the source of every version, and the header and
// starters of users' kernels.
#pragma once

#include <span>
#include <string_view>

namespace kernelscope {

// By its path in the project, or as fonts/NAME. Empty if there is no such file. "units" has a line
// for the library's files that were compiled together.
std::string_view embedded_file(std::string_view name);

std::span<const std::string_view> embedded_names();

}  // namespace kernelscope
