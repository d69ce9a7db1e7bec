// Files built into the program: fonts, shaders and the source of every version.
#pragma once

#include <string_view>

namespace kernelscope::viewer {

// Empty if there is no such file. CMakeLists.txt has the names.
std::string_view embedded_file(std::string_view name);

}  // namespace kernelscope::viewer
