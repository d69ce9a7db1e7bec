// Between a picture of Depth::any and the 16 bits that gray, blur, threshold and morph work on. The
// program and the Python package both go this way.
//
// All the views and arrays of a call lie in one memory, and have one size and count.
#pragma once

#include "gpu/runtime/samples.hpp"
#include "kernelscope/kernelscope.hpp"

namespace kernelscope::detail::working {

// What one image's working values stand for. All zeros is what find_scales() starts from.
struct Survey {
  u64 inverted_least;  // these two as ordered_bits()
  u64 most;
  Scale scale;
};

// A fourth channel has no say.
void find_scales(const AnyView& stored, Survey* surveys, Stream stream = nullptr);

// Each image's offset or least level of a threshold, as Call::offsets.
void find_offsets(const AnyView& stored, const Survey* surveys, double offset, bool is_least_level,
                  int* offsets, Stream stream);

// Both have the same channels.
void to_working(const AnyView& stored, const Survey* surveys, const AnyView& working,
                Stream stream = nullptr);

// `working` and `result` have one channel. Where `original` has a NaN, so has the result.
void to_stored(const AnyView& working, const Survey* surveys, const AnyView& original,
               const AnyView& result, Stream stream = nullptr);

// NaN is never foreground, whatever working value stood in for it.
void clear_where_nan(const AnyView& original, const AnyView& mask, Stream stream = nullptr);

}  // namespace kernelscope::detail::working
