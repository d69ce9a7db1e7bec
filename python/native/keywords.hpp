// A call's keywords, as an operation's values.
#pragma once

#include <map>
#include <string>
#include <variant>

#include "kernelscope/description.hpp"

namespace kernelscope::python {

using Keywords = std::map<std::string, std::variant<bool, double, std::string>, std::less<>>;

// Throws an ArgumentError that says what is allowed.
Values values_from(Operation operation, const Keywords& keywords);

}  // namespace kernelscope::python
