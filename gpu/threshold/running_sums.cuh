// The adaptive threshold of `tuned`, whose cost hardly grows with the window.
#pragma once

#include <bit>

#include "gpu/device/warp_rows.cuh"
#include "gpu/threshold/job.hpp"

namespace kernelscope::detail::threshold {

constexpr int max_warps = 8;

// The sums down 16 columns. Those of bytes lie two to a word: a window's are at most 255 x 255, so
// whatever carries between the halves on the way to it is taken back again.
template <class Pixel>
struct Columns {
  static constexpr int words = vector_bytes * sizeof(Pixel) / 2;

  __device__ static Columns of(const Vectors<sizeof(Pixel)>& row) {
    Columns columns;
    for (int i = 0; i < words; ++i) {
      const u32 bytes = i % 2 == 0 ? widen_low_bytes : widen_high_bytes;
      columns.at[i] = sizeof(Pixel) == 1 ? __byte_perm(row.words[i / 2], 0, bytes) : row.half(i);
    }
    return columns;
  }

  __device__ void add(const Columns& added, const Columns& dropped = {}) {
    for (int i = 0; i < words; ++i) at[i] += added.at[i] - dropped.at[i];
  }

  u32 at[words];
};

constexpr int band_rows = 8;
constexpr int group_bands = 8;

// Column sums of bands of rows, from which a tall window starts in a few loads. Band 0 begins at
// the top of the first row's window. Each entry also holds the bands before it in its group.
template <class Pixel>
struct BandSums {
  static constexpr int vectors = Columns<Pixel>::words / 4;  // of an entry

  explicit BandSums(Arena& arena)
      : across(divide_up(arena.image.width, vector_bytes) * arena.images),
        sums(
            arena.take<uint4>(std::size_t{vectors} * across * bands_for(arena.image, max_radius))) {
  }

  // The bands that come closest to a window, which leaves at most three rows to add or take away.
  __host__ __device__ static constexpr int nearest_bands(int radius) {
    return (2 * radius + 1 + band_rows / 2) / band_rows;
  }

  // In whole groups.
  static int bands_for(Size image, int radius) {
    const int bands = divide_up(image.height, band_rows) + nearest_bands(radius);
    return divide_up(bands, group_bands) * group_bands;
  }

  [[nodiscard]] __device__ Columns<Pixel> get(int unit, int band) const {
    Vectors<vectors> entry;
    for (int i = 0; i < vectors; ++i) entry.set(i, vector_at(unit, band, i));
    return std::bit_cast<Columns<Pixel>>(entry);
  }

  __device__ void set(int unit, int band, const Columns<Pixel>& columns) const {
    const auto entry = std::bit_cast<Vectors<vectors>>(columns);
    for (int i = 0; i < vectors; ++i) vector_at(unit, band, i) = entry.get(i);
  }

  // The images lie side by side, with no gap. So do the same vectors of neighbouring entries, which
  // a warp takes together.
  [[nodiscard]] __device__ uint4& vector_at(int unit, int band, int index) const {
    return sums[(std::size_t{vectors} * band + index) * across + unit];
  }

  int across;
  uint4* sums;
};

// The stages "sum bands", for a tall window, and "cut at mean".
template <class Pixel>
void cut_at_means(const JobOf<Pixel>& job, const BandSums<Pixel>& bands, const Context& context);

}  // namespace kernelscope::detail::threshold
