// What the rungs between `naive` and `tuned` share. Each adds up a window's columns into a plane
// first, and a thread a pixel then cuts. At one level there is no window, and they do as `naive`.
#pragma once

#include "gpu/levels/otsu.cuh"
#include "gpu/threshold/job.hpp"

namespace kernelscope::detail::threshold {

// For each pixel, the sum of its column of the window. 255 rows of 255 fit 16 bits.
struct ColumnSums {
  explicit ColumnSums(Arena& arena) : otsu(arena), sums(arena.take_plane<u16>()) {}

  // In two_passes.cu. The stage is "sum columns".
  void fill_by_sliding(const Job& job, const Context& context) const;

  levels::Otsu otsu;
  Plane<u16> sums;
};

struct AlongRow {
  __device__ int operator()(int x, int y, int radius) const {
    int sum = 0;
    for (int i = -radius; i <= radius; ++i) sum += columns(repeat(x + i, columns.width), y);
    return sum;
  }

  Plane<const u16> columns;
};

template <class WindowSum>
__global__ void cut_by_sums(Job job, WindowSum window_sum) {
  const int x = grid_column();
  const int y = grid_row();
  if (!job.gray.contains(x, y)) return;
  if (x == 0 && y == 0 && !job.finds_level) *job.used_level = job.given_level();
  job.mask(x, y) = job.radius == 0 ? job.cut_at_level(x, y)
                                   : job.mask_of(job.is_above_mean(job.gray(x, y) + job.offset,
                                                                   window_sum(x, y, job.radius)));
}

template <class WindowSum>
void find_level_and_cut(const Job& job, const Context& context, const levels::Otsu& otsu,
                        const WindowSum& window_sum) {
  if (job.finds_level) otsu.run(job.gray, job.used_level, 1, context, job.rule);
  context.launch("cut", cut_by_sums<WindowSum>, moving(context.grid(), 2), job, window_sum);
}

}  // namespace kernelscope::detail::threshold
