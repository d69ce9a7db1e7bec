// The files that the build puts into the program as text.
#pragma once

#include <string_view>

namespace kernelscope::user_kernel {

// By its path within this folder; empty if there is no such file.
std::string_view embedded_file(std::string_view path);

}  // namespace kernelscope::user_kernel
