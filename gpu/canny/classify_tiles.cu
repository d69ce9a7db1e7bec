// A block loads a tile of pixels, makes a tile of magnitudes from it, and suppresses within that.
#include "gpu/canny/classify_tiles.hpp"

#include "gpu/canny/rules.hpp"
#include "gpu/device/tile.cuh"

namespace kernelscope::detail::canny {
namespace {

__global__ void classify(Job job) {
  const Tile<int> magnitudes{dynamic_shared<int>(), 1};
  const Tile<u8> pixels{reinterpret_cast<u8*>(magnitudes.values + magnitudes.size()), 2};
  const int left = block_column() * block_width();
  const int top = block_row() * block_height();
  const auto gradient_at = [&](int x, int y) {
    return gradients::gradient([&](int i, int j) { return pixels(x - left + i, y - top + j); });
  };

  pixels.fill([&](int x, int y) { return repeated_pixel(job.gray, x, y); });
  magnitudes.fill([&](int x, int y) {
    return job.gray.contains(x, y) ? magnitude(gradient_at(x, y), job.thresholds.l2) : 0;
  });

  const int x = grid_column();
  const int y = grid_row();
  if (!job.gray.contains(x, y)) return;
  const auto at = [&](int i, int j) { return magnitudes.near(i, j); };
  const int m = at(0, 0);
  const bool maximum = m > job.thresholds.low && is_maximum(m, direction(gradient_at(x, y)), at);
  job.edges(x, y) = state_of(m, maximum, job.thresholds);
}

}  // namespace

void classify_tiles(const Job& job, const Context& context) {
  const std::size_t tiles = Tile<int>::bytes(context.block, 1) + Tile<u8>::bytes(context.block, 2);
  context.launch("classify", classify, with_shared(context.grid(), tiles), job);
}

}  // namespace kernelscope::detail::canny
