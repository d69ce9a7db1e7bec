// A user's operation, described as the built-in ones are.
#pragma once

#include <string>

#include "app/user_kernel/core/plan.hpp"
#include "kernelscope/description.hpp"

namespace kernelscope::user_kernel {

// The one that the plan redoes, or else its own under that name. Builds that describe it alike get
// the same one, so its values outlast a save.
Operation operation_of(const Plan& plan, const std::string& name);

// Whether it came from a user's file, and so has no versions but that file's rungs.
bool is_users(Operation operation);

}  // namespace kernelscope::user_kernel
