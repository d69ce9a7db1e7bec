// The device code that nvcc put into this program.
#pragma once

#include <string>
#include <string_view>

namespace kernelscope::assembly {

// The container of one .cu file's PTX and machine code, by that file's path in the project. Empty
// if the program holds none.
std::string own_fatbin(std::string_view file);

}  // namespace kernelscope::assembly
