// The device code that nvcc put into this program.
#pragma once

#include <string>
#include <string_view>

namespace kernelscope::assembly {

// The container of one .cu file's PTX and machine code, by that file's path in the project. Empty
// if the program holds none.
std::string own_fatbin(std::string_view file);

// A kernel's place in a cubin's table of symbols. Throws an Error if it has none.
std::size_t symbol_index(std::string_view cubin, std::string_view symbol);

}  // namespace kernelscope::assembly
