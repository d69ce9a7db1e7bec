// The compiler's names, made short enough to read.
#pragma once

#include <string>
#include <string_view>

namespace kernelscope::assembly {

// Without scopes, parameters or a return type: "vote<unsigned char>".
std::string short_name(std::string_view symbol);

// With every symbol shortened, and one space wherever there were some.
std::string readable(std::string_view instruction);

}  // namespace kernelscope::assembly
