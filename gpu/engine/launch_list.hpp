// The grids that a GPU version would launch, which it works out on the host and so needs no GPU
// for.
#pragma once

#include <vector>

#include "kernelscope/any_operator.hpp"
#include "kernelscope/launch.hpp"

namespace kernelscope::detail {

// Of the views, only the sizes and types count, and `output` is empty for a table. A version that
// fits its grid to the GPU does so to an H100, and one that repeats until nothing changes stops
// after one round. No report has facts or a time.
std::vector<KernelReport> list_launches(const Version& version, const AnyView& input,
                                        const AnyView& output, const Values& values,
                                        BlockShape block);

}  // namespace kernelscope::detail
