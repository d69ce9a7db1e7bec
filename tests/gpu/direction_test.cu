// Tuned Canny's half-precision direction test, against the integer one, for every gradient.
#include <gtest/gtest.h>

#include "gpu/canny/classify_pairs.cuh"
#include "gpu/canny/rules.hpp"
#include "kernelscope/device.hpp"
#include "tests/support/environment.hpp"

namespace kernelscope::detail::canny {
namespace {

constexpr int steepest = 4 * 255;

__device__ Direction direction_in_halves(Gradient g) {
  const auto pair = [](int value) {
    return __float2half2_rn(static_cast<float>(value) * gradients::unit);
  };
  const Sizes sizes = sizes_of(pair(g.dx), pair(g.dy), __float2half2_rn(row_scale));
  const DirectionMasks masks = direction_masks(sizes, pair(g.dx) * pair(g.dy));
  if (masks.on_axis != 0) return masks.vertical != 0 ? Direction::vertical : Direction::horizontal;
  return masks.rising != 0 ? Direction::rising : Direction::falling;
}

__global__ void count_agreements(u32* agreements) {
  const Gradient g{grid_column() - steepest, grid_row() - steepest};
  const bool has_direction = g.dx != 0 || g.dy != 0;
  if (g.dx <= steepest && has_direction && direction_in_halves(g) == direction(g)) {
    atomicAdd(agreements, 1);
  }
}

TEST(Directions, AreExactInHalfPrecisionForEveryGradient) {
  SKIP_WITHOUT_GPU();
  constexpr int side = 2 * steepest + 1;
  const Buffer counter(Allocation::device, sizeof(u32));
  check_cuda(cudaMemset(counter.data(), 0, counter.size()), "clearing");
  count_agreements<<<dim3(divide_up(side, 256), side), 256>>>(counter.as<u32>());
  check_cuda(cudaGetLastError(), "launching");
  u32 agreements = 0;
  check_cuda(cudaMemcpy(&agreements, counter.data(), counter.size(), cudaMemcpyDefault), "reading");
  EXPECT_EQ(agreements, u32{side * side - 1});
}

}  // namespace
}  // namespace kernelscope::detail::canny
