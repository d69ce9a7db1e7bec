// What the operations that read ids share: the background parameter, and their job.
#pragma once

#include "gpu/runtime/call.hpp"
#include "gpu/tables/job.hpp"

namespace kernelscope::detail::tables {

Parameter background_parameter(std::string_view needs = {});
Values& set_background(Values& values, std::optional<u32> background);

Integers integers_of(const AnyView& view);
IdFilter filter_of(const Call& call);
Job job_of(const Call& call);

}  // namespace kernelscope::detail::tables
