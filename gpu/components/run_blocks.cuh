// Blocks that each label whole rows in their shared memory: all of a small image, or a band.
//
// 256x256 pixels are 8 KB of bits, and their runs (block_runs.cuh) rarely take more, so such an
// image needs one launch. While multiprocessors are spare, several blocks all label it and each
// writes a share of its rows, as one alone would take longer over that than over the rest.
#pragma once

#include <algorithm>

#include "gpu/components/block_runs.cuh"

namespace kernelscope::detail::components {

// How a batch is laid over blocks: the images across the grid, and their bands or shares down it.
struct RunBlocks {
  static constexpr int max_threads = 1024;
  static constexpr int max_words = words_per_thread * max_threads;  // of a block
  static constexpr int values_per_run = 2;
  static constexpr int max_shares = 8;
  static constexpr int max_sharing_blocks = 160;  // in all

  static std::int64_t words_in(Size image) {
    return std::int64_t{divide_up(image.width, bit_word_pixels)} * image.height;
  }
  static bool fits_whole(Size image) { return words_in(image) <= max_words; }

  // A block keeps its runs' values in `spill` if it has more than `runs_per_word` on average.
  RunBlocks(const Context& context, int band_rows, int share_rows, int runs_per_word, u32* spill)
      : size(context.image),
        images(context.images),
        columns(divide_up(size.width, bit_word_pixels)),
        per_column((1U << 31) / columns + 1),
        band_rows(band_rows),
        share_rows(share_rows),
        words(columns * band_rows),
        shared_runs(std::min<int>(
            words * runs_per_word,
            (context.shared_bytes - words * sizeof(RunWord)) / (values_per_run * sizeof(u32)))),
        spill(spill) {}

  [[nodiscard]] __host__ __device__ u32 shared_words() const {
    return words * sizeof(RunWord) / sizeof(u32) + shared_runs * values_per_run;
  }

  // A thread for each word, as far as a block goes.
  [[nodiscard]] Grid grid() const {
    const int warps = std::min(divide_up(words, warp_size), max_threads / warp_size);
    return {.blocks = dim3(images, divide_up(size.height, share_rows)),
            .threads = dim3(warp_size, warps),
            .tile = {size.width, share_rows},
            .shared_bytes = shared_words() * sizeof(u32),
            .starts_early = true};
  }

  Size size;
  int images;
  int columns;
  u32 per_column;  // a multiply by it divides by `columns`
  int band_rows;   // that a block labels
  int share_rows;  // that it writes
  int words;       // of a band
  u32 shared_runs;
  u32* spill;
};

// The workspace of a kernel that labels whole images.
struct WholeImages {
  explicit WholeImages(Arena& arena) : spill(arena.take<u32>(spill_words(arena))) {}

  // The kernel's last parameter is the RunBlocks.
  template <class Kernel, class... Arguments>
  void launch(const Context& context, Kernel* kernel, int pixel_bytes,
              Arguments... arguments) const {
    const int height = context.image.height;
    const RunBlocks blocks(context, height, divide_up(height, shares_for(context)), max_runs,
                           spill);
    context.launch("whole image", kernel, moving(blocks.grid(), pixel_bytes), arguments..., blocks);
  }

  u32* spill;

 private:
  static std::size_t spill_words(const Arena& arena) {
    const std::int64_t images = arena.images;
    const std::int64_t blocks = std::max(
        images,
        std::min<std::int64_t>(RunBlocks::max_shares * images, RunBlocks::max_sharing_blocks));
    return blocks * std::min<std::int64_t>(RunBlocks::words_in(arena.image), RunBlocks::max_words) *
           max_runs * RunBlocks::values_per_run;
  }

  // A share of fewer than two words for each warp would gain nothing.
  static int shares_for(const Context& context) {
    const int spare =
        std::min(context.multiprocessors, int{RunBlocks::max_sharing_blocks}) / context.images;
    const int useful = divide_up(static_cast<int>(RunBlocks::words_in(context.image)), 64);
    return std::clamp(std::min(spare, useful), 1, int{RunBlocks::max_shares});
  }
};

// The whole block calls each of these.
class RunBlock {
 public:
  __device__ explicit RunBlock(const RunBlocks& blocks) : image(block_column()), blocks_(blocks) {
    const int first_row = static_cast<int>(blockIdx.y) * blocks.share_rows;
    const bool is_band = blocks.band_rows < blocks.size.height;
    top = is_band ? first_row : 0;
    runs = {dynamic_shared<RunWord>(),
            min(blocks.band_rows, blocks.size.height - top) * blocks.columns, blocks.columns};
    first_word = (first_row - top) * blocks.columns;
    end_word = min(first_word + blocks.share_rows * blocks.columns, runs.word_count);
    words_before = is_band ? (image * blocks.size.height + top) * static_cast<u32>(blocks.columns)
                           : (image * gridDim.y + blockIdx.y) * blocks.words;
  }

  __device__ void load_bytes(Plane<const u8> gray, int level, bool invert) const {
    const Plane<const u8> rows{gray.image(image).row(top), gray.width,
                               min(blocks_.band_rows, gray.height - top), gray.pitch};
    load_words(rows, 0, level, invert,
               [&](u32 word, int /*x*/, int /*y*/, u32 bits) { runs.words[word].bits = bits; });
  }

  // Once the runs are counted, calls work(first, second, room) with two arrays of `room` values,
  // which is at least one for each run.
  template <class Work>
  __device__ void with_values(Work work) const {
    u32* const shared = reinterpret_cast<u32*>(runs.words + blocks_.words);
    if (runs.run_count <= blocks_.shared_runs) {
      work(shared, shared + blocks_.shared_runs, blocks_.shared_runs);
    } else {
      const u32 room = runs.word_count * max_runs;
      u32* const global =
          blocks_.spill + std::size_t{words_before} * max_runs * RunBlocks::values_per_run;
      // The first is the more used, and may fit alone.
      const bool first_fits = runs.run_count <= blocks_.shared_runs * RunBlocks::values_per_run;
      work(first_fits ? shared : global, global + room, room);
    }
  }

  // Calls finish(roots, spare), with each run's root and room for another value.
  template <class Finish>
  __device__ void find_roots(bool diagonals, Finish finish) {
    runs.count();
    with_values([&](u32* parents, u32* spare, u32 /*room*/) {
      runs.join(parents, spare, diagonals);
      finish(parents, spare);
    });
  }

  // Gives each pixel of the block's share its run's value, or 0. A thread takes four, which hold at
  // most two runs.
  __device__ void write(const u32* values, Plane<u32> output) const {
    constexpr int each = 4;
    constexpr int threads_per_word = bit_word_pixels / each;
    const Plane<u32> pixels = output.image(image);
    const int first = lane() % threads_per_word * each;
#pragma unroll 2
    for (int index = first_word + thread_rank() / threads_per_word; index < end_word;
         index += block_threads() / threads_per_word) {
      const RunWord word = runs.words[index];
      const u32 bits = word.bits >> first;
      const u32 left = (bits & 0b0011) != 0 ? values[word.run_at(first + 1)] : 0;
      const u32 right = (bits & 0b1100) != 0 ? values[word.run_at(first + 3)] : 0;
      const Vector four{{(bits & 1) != 0 ? left : 0, (bits & 2) != 0 ? left : 0,
                         (bits & 4) != 0 ? right : 0, (bits & 8) != 0 ? right : 0}};
      const int2 at = corner_of(index);
      store_pixels(four, &pixels(at.x + first, at.y), pixels.width - at.x - first);
    }
  }

  // In the image.
  [[nodiscard]] __device__ int2 corner_of(int word) const {
    const int row = static_cast<int>(__umulhi(2 * word, blocks_.per_column));
    return {(word - row * blocks_.columns) * bit_word_pixels, top + row};
  }

  int image;
  int top;
  BlockRuns runs;
  int first_word;  // of the block's share
  int end_word;
  u32 words_before;  // those of all the blocks before it

 private:
  const RunBlocks& blocks_;
};

}  // namespace kernelscope::detail::components
