// Gray, tuned: 16 pixels a thread, with dot-product instructions.
//
// Loads and stores are 16 bytes, the widest there are. dp2a multiplies two bytes of a word by two
// 16-bit weights where they lie, so a pixel costs two instructions and is never unpacked. What
// is left is the time that the memory takes. It gains nothing on an image too small to fill the
// GPU, where the launch is the time.
#include "gpu/gray/job.hpp"
#include "gpu/runtime/warp_rows.cuh"

namespace kernelscope::detail::gray {
namespace {

// Weights for a pixel's two halfwords. They are doubled, which puts the gray in byte 2 of the sum.
struct PairWeights {
  u32 from_even[2];  // for a pixel that starts on an even byte
  u32 from_odd[2];
  u32 rounding;
};

PairWeights pair_weights(Weights w) {
  const auto pair = [](u32 low, u32 high) { return 2 * low | 2 * high << 16; };
  return {{pair(w.first, w.green), pair(w.third, 0)},
          {pair(0, w.first), pair(w.green, w.third)},
          2 * w.rounding};
}

template <int channels>
__device__ u32 weighted_sum(const Vectors<channels>& bytes, int pixel, const PairWeights& weights) {
  const int first_byte = pixel * channels;
  u32 sum = weights.rounding;
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    const int halfword = first_byte / 2 + i;
    const u32 pair = first_byte % 2 == 0 ? weights.from_even[i] : weights.from_odd[i];
    const u32 word = bytes.words[halfword / 2];
    sum = halfword % 2 == 0 ? __dp2a_lo(pair, word, sum) : __dp2a_hi(pair, word, sum);
  }
  return sum;
}

template <int channels>
__device__ uint4 to_gray(const Vectors<channels>& bytes, const PairWeights& weights) {
  if constexpr (channels == 1) {
    return bytes.get();
  } else {
    const auto sum = [&](int pixel) { return weighted_sum(bytes, pixel, weights); };
    Vector grays;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      grays.words[i] = gather_bytes<2>(sum(4 * i), sum(4 * i + 1), sum(4 * i + 2), sum(4 * i + 3));
    }
    return grays.get();
  }
}

template <int channels, bool batched>
__global__ void __launch_bounds__(1024)
    convert(Plane<const u8> picture, Plane<u8> gray, PairWeights weights) {
  const VectorColumn own(gray, SideBySide::of<batched>(gray, vector_bytes));
  const int y = grid_row();
  wait_for_previous_kernel();
  if (y >= gray.height) return;
  const u8* const from = &picture.image(own.place.image)(own.x * channels, y);
  const uint4 pixels =
      to_gray(load_vectors<channels>(from, (picture.width - own.x) * channels), weights);
  own.store(pixels, y, dynamic_shared<RaggedRow>()[thread_rank() / warp_size]);
}

template <bool batched>
auto* kernel_for(int channels) {
  if (channels == 1) return convert<1, batched>;
  return channels == 3 ? convert<3, batched> : convert<4, batched>;
}

void run(const Job& job, const Context& context) {
  auto* const kernel =
      context.images > 1 ? kernel_for<true>(job.channels) : kernel_for<false>(job.channels);
  const std::size_t rows = sizeof(RaggedRow) * context.block.threads() / warp_size;
  const Grid grid = context.grid(SideBySide::of(job.gray, vector_bytes), {vector_bytes, 1});
  context.launch("convert", kernel, starting_early(with_shared(grid, rows)), job.picture, job.gray,
                 pair_weights(job.weights));
}

}  // namespace

Rung<Job> tuned() {
  return {
      {.summary = "16-byte loads and two dot-product instructions a pixel: only memory is left.",
       .stages = {"convert"},
       .blocks = {.preferred = {32, 4}, .width_step = warp_size},
       .drawback = "At 16 pixels a thread, a small image has too few threads to fill the GPU."},
      run};
}

}  // namespace kernelscope::detail::gray
