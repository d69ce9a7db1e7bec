// A table as sorted columns, made where its rows lie and without waiting for them.
#pragma once

#include <array>
#include <cstdint>

#include "gpu/runtime/call.hpp"
#include "python/native/place.hpp"

namespace kernelscope::python {

// A table has the first so many of each. The package chooses which min and max to keep.
constexpr std::array whole_columns{"image", "id",     "x0",   "y0",  "x1", "y1",
                                   "width", "height", "area", "min", "max"};
constexpr std::array real_columns{
    "centroid_x",  "centroid_y", "diameter", "perimeter", "major_axis", "minor_axis", "angle",
    "circularity", "min",        "max",      "mean",      "sum",        "std"};

struct ColumnCounts {
  int whole;
  int real;
};

constexpr ColumnCounts column_counts(bool has_sums, bool has_intensity) {
  constexpr int whole = whole_columns.size();
  constexpr int real = real_columns.size();
  if (has_intensity) return {whole, real};
  return {whole - 2, has_sums ? real - 5 : 0};
}

// One column after another, each of `length` rows.
struct Columns {
  std::int64_t* whole;
  double* real;
  std::int64_t* count;
  ColumnCounts counts;
  std::uint32_t length;
};

// By image and then id, with zeros past the end, or everywhere after an overflow. If `spoiled` is
// not null and points at other than 0, the count is -1.
// `intensities` is as an Engine gives them.
void write_columns(const detail::Rows& rows, const Intensity* intensities,
                   const std::uint32_t* spoiled, const Columns& columns, const Place& place);

}  // namespace kernelscope::python
