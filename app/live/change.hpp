// How many pixels differ between two results.
#pragma once

#include "app/live/results.hpp"

namespace kernelscope::live {

// Of two gray results, those with another value. Of masks, labels and tables, those that are in an
// object in just one of them, as a label's number says nothing. Empty for one of each.
std::optional<std::int64_t> changed_pixels(const Snapshot& from, const Snapshot& to);

}  // namespace kernelscope::live
