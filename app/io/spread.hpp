// Where the values of a deep picture lie, and the 8 bits that follow from that.
#pragma once

#include "app/io/image.hpp"

namespace kernelscope::io {

// Of the finite values. Both ranges are 0 to 0 if there is none.
struct Spread {
  Range all = {0, 0};
  Range usual = {0, 0};  // from the 0.1th percentile to the 99.9th
  bool is_real = false;  // by its type
  bool is_fractional = false;

  // For the frames of one file, which then have the widest of their ranges.
  void include(const Spread& other);

  // What the screen stretches from black to white. It is never empty.
  [[nodiscard]] Range shown() const;
};

// Of a host image with no alpha.
Spread spread_of(const AnyView& image);

// With `is_full`, it covers 0 and every value. Otherwise it covers the usual ones.
LevelMapping mapping_for(const Spread& spread, bool is_full);

// The image at 8 bits, with its own channels.
Picture mapped(const AnyView& image, const LevelMapping& mapping);

inline LevelMapping mapping_of(Range range) { return {range.low, range.high - range.low}; }

}  // namespace kernelscope::io
