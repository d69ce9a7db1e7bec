// A step as a call of the Python package.
#pragma once

#include <string>
#include <string_view>

#include "kernelscope/description.hpp"

namespace kernelscope {

// Like Presentation::python, with the package as `ks`. A picture is blue first.
std::string package_call(const Values& values, std::string_view input);

}  // namespace kernelscope
