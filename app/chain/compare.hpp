// Checking a version against the reference.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "app/chain/chain.hpp"
#include "app/chain/pixels.hpp"

namespace kernelscope {

// What a chain's last step computed, on the host.
struct Answer {
  Operation operation = {};
  AnyImage pixels{};  // empty for a table
  Findings findings = {};
  int images = 1;
  Tolerance tolerance = {};
  bool is_array = false;  // of one row
};

struct Difference {
  std::int64_t count = 0;  // of pixels, or of boxes
  int row = 0;             // the first in raster order; for boxes, the top left of the first by id
  int column = 0;
  std::string description = {};  // "3 pixels differ, first at row 7, column 2: 0, not 255"
  double largest_error = 0;      // of any pixel, even within the tolerance

  [[nodiscard]] bool any() const { return count != 0; }
};

// The answer of the chain's last run. Waits for it.
Answer download_answer(Chain& chain);

Difference compare(const Answer& actual, const Answer& expected);

// Both lie on the host, with one size.
Difference compare(const AnyView& actual, const AnyView& expected, Tolerance tolerance = {},
                   bool is_array = false);

// An answer that was made elsewhere.
struct OutsideAnswer {
  std::string path;
  AnyImage values;
};

// The pixels of a chain's last run, in the picture's own units. Throws an ArgumentError if the
// file's shape is not theirs.
Difference compare(const Answer& actual, const OutsideAnswer& expected, const Settings& settings,
                   const ChainInput& input);

// Both are sorted by id.
Difference compare(const std::vector<Box>& actual, const std::vector<Box>& expected);

}  // namespace kernelscope
