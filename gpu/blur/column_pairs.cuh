// Blurring a strip's rows, 16 columns a thread and two an instruction.
#pragma once

#include "gpu/blur/radius.hpp"
#include "gpu/device/streamed_strip.cuh"

namespace kernelscope::detail::blur::paired {

// Past this radius the window no longer fits in registers, and is read from shared memory.
constexpr int max_register_radius = 4;

constexpr int pairs_per_lane = vector_bytes / 2;

// Neighbouring columns, two to a register. At 16 bits each has a register to itself.
struct Pairs {
  u32 at[pairs_per_lane];
};

// `Total` holds a pixel's sum after both passes. Taps that total 256 need 32 bits at either depth.
template <int radius, class Total = u32>
struct Weights {
  u32 column[radius + 1];  // from the outermost tap to the centre
  // For dp2a. The low two bytes serve a window that starts on a pair's first column, and the high
  // two one that starts on its second.
  u32 row[radius + 1];
};

template <int radius, class Total = u32>
Weights<radius, Total> pack(const Taps& taps) {
  const auto tap = [&](int i) { return i < 0 || i > 2 * radius ? 0U : taps.weights[i]; };
  Weights<radius, Total> weights{};
  for (int i = 0; i <= radius; ++i) {
    weights.column[i] = tap(i);
    weights.row[i] = tap(2 * i) | tap(2 * i + 1) << 8 | tap(2 * i - 1) << 16 | tap(2 * i) << 24;
  }
  return weights;
}

template <class Pixel>
__device__ Pairs widen(Vector pixels) {
  Pairs pairs;
  for (int i = 0; i < pairs_per_lane; ++i) {
    const u32 bytes = i % 2 == 0 ? widen_low_bytes : widen_high_bytes;
    pairs.at[i] = sizeof(Pixel) == 1 ? __byte_perm(pixels.words[i / 2], 0, bytes) : pixels.half(i);
  }
  return pairs;
}

// row(j) is the window's row j. The taps are symmetric, so mirrored rows share a multiply.
template <int radius, class Total, class Rows>
__device__ Pairs sum_columns(Rows row, const Weights<radius, Total>& weights, u32 start = 0) {
  Pairs sums = row(radius);
  for (u32& sum : sums.at) sum = start + sum * weights.column[radius];
#pragma unroll
  for (int j = 0; j < radius; ++j) {
    const Pairs above = row(j);
    const Pairs below = row(2 * radius - j);
    for (int i = 0; i < pairs_per_lane; ++i) {
      sums.at[i] += weights.column[j] * (above.at[i] + below.at[i]);
    }
  }
  return sums;
}

template <int radius>
__device__ uint4 sum_along_row(const Pairs& sums, const Weights<radius>& weights) {
  constexpr int halo = (radius + 1) / 2;
  u32 line[pairs_per_lane + 2 * halo];
  for (int i = 0; i < pairs_per_lane; ++i) line[halo + i] = sums.at[i];
#pragma unroll
  for (int i = 0; i < halo; ++i) {
    line[i] = __shfl_up_sync(all_lanes, sums.at[pairs_per_lane - halo + i], 1);
    line[halo + pairs_per_lane + i] = __shfl_down_sync(all_lanes, sums.at[i], 1);
  }

  u32 totals[vector_bytes];
#pragma unroll
  for (int pixel = 0; pixel < vector_bytes; ++pixel) {
    const int first = 2 * halo + pixel - radius;
    u32& total = totals[pixel] = 32768;
#pragma unroll
    for (int i = 0; i <= radius; ++i) {
      const u32 pair = line[first / 2 + i];
      total = first % 2 == 0 ? __dp2a_lo(pair, weights.row[i], total)
                             : __dp2a_hi(pair, weights.row[i], total);
    }
  }
  const auto word = [&](int i) {
    return gather_bytes<2>(totals[i], totals[i + 1], totals[i + 2], totals[i + 3]);
  };
  return {word(0), word(4), word(8), word(12)};
}

template <int radius, class Total>
__device__ uint4 sum_along_deep_row(const Pairs& sums, const Weights<radius, Total>& weights) {
  constexpr bool is_wide = sizeof(Total) > sizeof(u32);
  constexpr int columns = pairs_per_lane;
  u32 line[columns + 2 * radius];
  for (int i = 0; i < columns; ++i) line[radius + i] = sums.at[i];
#pragma unroll
  for (int i = 0; i < radius; ++i) {
    const int lanes = i / columns + 1;
    line[radius - 1 - i] = __shfl_up_sync(all_lanes, sums.at[columns - 1 - i % columns], lanes);
    line[radius + columns + i] = __shfl_down_sync(all_lanes, sums.at[i % columns], lanes);
  }

  u32 rounded[columns];
#pragma unroll
  for (int pixel = 0; pixel < columns; ++pixel) {
    Total total = Total{weights.column[radius]} * line[pixel + radius];
#pragma unroll
    for (int i = 0; i < radius; ++i) {
      const Total tap = weights.column[i];
      const u32 left = line[pixel + i];
      const u32 right = line[pixel + 2 * radius - i];
      total += is_wide ? tap * left + tap * right : tap * (left + right);
    }
    rounded[pixel] = static_cast<u32>(total >> (is_wide ? 32 : 0));
  }
  const auto word = [&](int i) {
    return __byte_perm(rounded[i], rounded[i + 1], is_wide ? low_halves : high_halves);
  };
  return {word(0), word(2), word(4), word(6)};
}

template <int radius, class Total, class AnyStrip, class Pixel>
__device__ void walk(AnyStrip strip, Plane<Pixel> blurred, const Weights<radius, Total>& weights) {
  const auto blur = [&](auto window) {
    if constexpr (sizeof(Pixel) == 1) {
      return sum_along_row(sum_columns(window, weights), weights);
    } else {
      // Half of the taps' total. The row pass makes that the half that rounds, with no addition.
      constexpr u32 half = 1U << (2 * sizeof(Total) - 1);
      return sum_along_deep_row(sum_columns(window, weights, half), weights);
    }
  };
  if constexpr (radius == 0) {
    strip.template write<1>(blurred, [&](int row) { return strip.row(row).get(); });
  } else if constexpr (radius <= max_register_radius) {
    Pairs window[2 * radius + 1];
#pragma unroll
    for (int j = 1; j <= 2 * radius; ++j) window[j] = widen<Pixel>(strip.row(j - 1 - radius));
    strip.template write<4>(blurred, [&](int row) {
      for (int j = 0; j < 2 * radius; ++j) window[j] = window[j + 1];
      window[2 * radius] = widen<Pixel>(strip.row(row + radius));
      return blur([&](int j) { return window[j]; });
    });
  } else {
    strip.template write<1>(blurred, [&](int row) {
      return blur([&](int j) { return widen<Pixel>(strip.row(row + j - radius)); });
    });
  }
}

template <int radius, int chunk, class Pixels, class Total = u32>
__global__ void __launch_bounds__(threads_in(max_strip_warps))
    walk_streamed(Plane<const u8> input, Plane<typename Pixels::Gray> blurred,
                  Weights<radius, Total> weights, int rows, Pixels pixels) {
  walk(StreamedStrip<reflect, radius, chunk, Pixels>(input, rows, pixels), blurred, weights);
}

}  // namespace kernelscope::detail::blur::paired
