// A user's operation, described as the built-in ones are.
#pragma once

#include <string>

#include "app/user_kernel/plan.hpp"
#include "kernelscope/description.hpp"

namespace kernelscope::user_kernel {

// The one that the plan redoes, or else its own under that name. Builds that describe it alike get
// the same one, so its values outlast a save.
Operation operation_of(const Plan& plan, const std::string& name);

// Whether it came from a user's file, and so has no versions but that file's rungs.
bool is_users(Operation operation);

// Its texts lie in the plan.
Parameter parameter_of(const Plan& plan, const ks::internal::Parameter& declared);

// Gray, a picture or ids. Only format 2 states it.
Kind input_kind(const Plan& plan);

}  // namespace kernelscope::user_kernel
