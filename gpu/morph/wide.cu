// Morph, four pixels a thread.
//
// The two passes of `separable`, but the tile holds words, and one maximum serves their four bytes.
// The pixels that lie dx to the side of a word are a shift of two words. It loses on rows that do
// not start on a word, which are loaded and stored by bytes.
#include "gpu/device/words.cuh"
#include "gpu/morph/tile_rows.cuh"

namespace kernelscope::detail::morph {
namespace {

// Two pixels to a word, as the GPU compares halves in one instruction and bytes in several. A
// half's high byte decides, so its low one may hold anything.
struct Greatest {
  __device__ void take_in(u32 word) {
    odd = __vmaxu2(odd, word);
    even = __vmaxu2(even, word << 8);
  }
  [[nodiscard]] __device__ u32 word() const { return __byte_perm(even, odd, 0x7351); }

  u32 even = 0;
  u32 odd = 0;
};

__device__ void take_in_row(Greatest& most, const u32* middle, int reach) {
  most.take_in(*middle);
#pragma unroll 1
  for (int dx = 1; dx <= reach; ++dx) {
    const int whole = (dx - 1) / word_pixels;
    const int bits = 8 * (dx - whole * word_pixels);
    most.take_in(__funnelshift_rc(middle[whole], middle[whole + 1], bits));
    most.take_in(__funnelshift_lc(middle[-whole - 1], middle[-whole], bits));
  }
}

__global__ void two_passes(const __grid_constant__ Pass<u8> pass) {
  const int radius = pass.element.radius;
  const Tile<u32> tile{dynamic_shared<u32>(), words_for(radius), radius};
  tile.fill([&](int word, int y) {
    return load_word<repeat>(pass.from, word * word_pixels, repeat(y, pass.from.height)) ^
           inversion_for(pass);
  });

  Greatest most;
  if (is_square(pass.element)) {
    const Tile<u32> rows{tile.values + tile.size(), 0, radius};
#pragma unroll 1
    for (int row = thread_row() - radius; row < block_height() + radius; row += block_height()) {
      Greatest along;
      take_in_row(along, &tile(thread_column(), row), radius);
      rows(thread_column(), row) = along.word();
    }
    __syncthreads();
#pragma unroll 1
    for (int dy = -radius; dy <= radius; ++dy) most.take_in(rows.near(0, dy));
  } else {
#pragma unroll 1
    for (int dy = -radius; dy <= radius; ++dy)
      take_in_row(most, &tile.near(0, dy), pass.element.reach[abs(dy)]);
  }
  const int x = grid_column() * word_pixels;
  if (pass.to.contains(x, grid_row()))
    store_word(pass.to, x, grid_row(), most.word() ^ inversion_for(pass));
}

void run(const JobOf<u8>& job, const Context& context) {
  const int radius = job.element.radius;
  const std::size_t bytes = Tile<u32>::bytes(context.block, words_for(radius), radius) +
                            Tile<u32>::bytes(context.block, 0, radius);
  job.each_pass(context.scratch<Between<u8>>(), [&](const Pass<u8>& pass) {
    context.launch(pass.stage(), two_passes,
                   moving(with_shared(context.grid({word_pixels, 1}), bytes), 2), pass);
  });
}

}  // namespace

Rung wide() {
  return {
      {.summary = "Four pixels a thread, as whole words: they share each load and each maximum.",
       .stages = {"erode", "dilate"},
       // The tiles of a narrower or a wider block can outgrow shared memory.
       .blocks = {.preferred = {32, 8}, .width_step = 4, .max_width = 128},
       .drawback = "A small image gives it few threads, and unaligned rows go by bytes."},
      run,
      reserve<Between<u8>>};
}

}  // namespace kernelscope::detail::morph
