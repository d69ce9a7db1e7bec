// Blur, tuned: 16 columns a thread, two pixels an instruction.
//
// A thread walks down its columns with the rows above in registers. A column sum fits 16 bits, so
// one 32-bit multiply does two columns. The row pass feeds those pairs to dp2a, which does two
// taps at once. A 5x5 blur then costs about eight instructions a pixel. It loses on a small
// image, which gives it too few warps, each with several rows to walk.
#include "gpu/blur/radius.hpp"
#include "gpu/runtime/strip.cuh"

namespace kernelscope::detail::blur {
namespace {

constexpr int rows_per_warp = 4;

// Past this radius the window no longer fits in registers, and is read from shared memory.
constexpr int max_register_radius = 4;

constexpr int pairs_per_lane = vector_bytes / 2;

// Neighbouring columns, two to a register.
struct Pairs {
  u32 at[pairs_per_lane];
};

template <int radius>
struct Weights {
  u32 column[radius + 1];  // from the outermost tap to the centre
  // For dp2a. The low two bytes serve a window that starts on a pair's first column, and the high
  // two one that starts on its second.
  u32 row[radius + 1];
};

template <int radius>
Weights<radius> pack(const Taps& taps) {
  const auto tap = [&](int i) { return i < 0 || i > 2 * radius ? 0U : taps.weights[i]; };
  Weights<radius> weights{};
  for (int i = 0; i <= radius; ++i) {
    weights.column[i] = tap(i);
    weights.row[i] = tap(2 * i) | tap(2 * i + 1) << 8 | tap(2 * i - 1) << 16 | tap(2 * i) << 24;
  }
  return weights;
}

__device__ Pairs widen(Vector pixels) {
  Pairs pairs;
  for (int i = 0; i < 4; ++i) {
    pairs.at[2 * i] = __byte_perm(pixels.words[i], 0, 0x4140);
    pairs.at[2 * i + 1] = __byte_perm(pixels.words[i], 0, 0x4342);
  }
  return pairs;
}

// row(j) is the window's row j. The taps are symmetric, so mirrored rows share a multiply.
template <int radius, class Rows>
__device__ Pairs sum_columns(Rows row, const Weights<radius>& weights) {
  Pairs sums = row(radius);
  for (u32& sum : sums.at) sum *= weights.column[radius];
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

template <int radius, bool batched>
__global__ void __launch_bounds__(threads_in(max_strip_warps))
    walk_strips(Plane<const u8> gray, Plane<u8> blurred, Weights<radius> weights, int rows) {
  const Strip strip = stage_strip<reflect, batched>(gray, rows, radius);
  const auto blur = [&](auto window) {
    return sum_along_row(sum_columns(window, weights), weights);
  };

  if constexpr (radius == 0) {
    strip.write<1>(blurred, [&](int row) { return strip.row(row).get(); });
  } else if constexpr (radius <= max_register_radius) {
    Pairs window[2 * radius + 1];
    for (int j = 1; j <= 2 * radius; ++j) window[j] = widen(strip.row(j - 1 - radius));
    strip.write<4>(blurred, [&](int row) {
      for (int j = 0; j < 2 * radius; ++j) window[j] = window[j + 1];
      window[2 * radius] = widen(strip.row(row + radius));
      return blur([&](int j) { return window[j]; });
    });
  } else {
    strip.write<1>(blurred, [&](int row) {
      return blur([&](int j) { return widen(strip.row(row + j - radius)); });
    });
  }
}

void run(const Job& job, const Context& context) {
  with_fixed_radius(job, [&](auto radius, const Job& fixed) {
    constexpr bool one_kernel_serves = radius() == 0 || radius() > max_register_radius;
    context.launch(
        "smooth",
        context.images > 1 ? walk_strips<radius(), true> : walk_strips<radius(), one_kernel_serves>,
        strip_grid(context, rows_per_warp, radius), job.gray, job.blurred,
        pack<radius()>(fixed.taps), rows_per_warp);
  });
}

}  // namespace

Rung<Job> tuned() {
  return {{.summary = "A thread walks down 16 columns in registers, two pixels an instruction.",
           .stages = {"smooth"},
           .blocks = stacked_warps(4, max_strip_warps),
           .drawback = "A small image gives it few warps, each with several rows to walk."},
          run};
}

}  // namespace kernelscope::detail::blur
