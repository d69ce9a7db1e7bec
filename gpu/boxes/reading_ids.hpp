// What the descriptions of operations that read ids take from that of boxes.
#pragma once

#include "gpu/boxes/job.hpp"
#include "gpu/runtime/call.hpp"

namespace kernelscope::detail::boxes {

Parameter background_parameter();
Values& set_background(Values& values, std::optional<u32> background);

Integers integers_of(const AnyView& view);
IdFilter filter_of(const Call& call);
Job job_of(const Call& call);

// The NumPy expression for where `input` holds an object.
std::string python_objects(const Values& values, std::string_view input);

}  // namespace kernelscope::detail::boxes
