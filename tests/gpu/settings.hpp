// Which parameters the tests try.
#pragma once

#include <vector>

#include "tests/gpu/any_operator.hpp"

namespace kernelscope::test {

// The few that are likely to take different paths through a version, the commonest first.
std::vector<Settings> main_settings(Operation operation);

// Every choice, and the extremes of every number.
std::vector<Settings> all_settings(Operation operation);

}  // namespace kernelscope::test
