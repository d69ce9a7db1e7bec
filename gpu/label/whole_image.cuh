// A block that labels a whole small image in its shared memory, in one launch.
//
// 256x256 pixels are 8 KB of bits, and their runs (whole_runs.cuh) rarely take more. A batch gets a
// block for each image. While multiprocessors are spare, several blocks all label the same image
// and each writes a share of its rows, as one alone would take longer over that than over the rest.
#pragma once

#include <algorithm>

#include "gpu/label/whole_runs.cuh"

namespace kernelscope::detail::label {

// How a batch is laid over blocks.
struct WholeImages {
  static constexpr int max_threads = 1024;
  static constexpr int max_words = words_per_thread * max_threads;
  static constexpr int max_shares = 8;
  static constexpr int max_sharing_blocks = 160;  // in all

  static std::int64_t words_in(Size image) {
    return std::int64_t{divide_up(image.width, word_pixels)} * image.height;
  }
  static bool suit(Size image) { return words_in(image) <= max_words; }

  // Room for a value for each run of each block, for where they do not fit shared memory.
  static std::size_t spill_words(const Arena& arena) {
    const std::int64_t images = arena.images;
    const std::int64_t blocks =
        std::max(images, std::min<std::int64_t>(max_shares * images, max_sharing_blocks));
    return blocks * std::min<std::int64_t>(words_in(arena.image), max_words) * max_runs;
  }

  WholeImages(const Context& context, int values_per_run, u32* spill)
      : size(context.image),
        images(context.images),
        columns(divide_up(size.width, word_pixels)),
        words(columns * size.height),
        per_column((1U << 31) / columns + 1),
        share_rows(divide_up(size.height, shares_for(context))),
        values_per_run(values_per_run),
        shared_runs(std::min<int>(
            words * max_runs,
            (context.shared_bytes - words * sizeof(RunWord)) / (values_per_run * sizeof(u32)))),
        spill(spill) {}

  // A share of fewer than two words for each warp would gain nothing.
  static int shares_for(const Context& context) {
    const int spare = std::min(context.multiprocessors, int{max_sharing_blocks}) / context.images;
    const int useful = divide_up(static_cast<int>(words_in(context.image)), 64);
    return std::clamp(std::min(spare, useful), 1, int{max_shares});
  }

  [[nodiscard]] Grid grid() const {
    const int warps = std::min(divide_up(words, warp_size), max_threads / warp_size);
    return {.blocks = dim3(images, divide_up(size.height, share_rows)),
            .threads = dim3(warp_size, warps),
            .tile = {size.width, share_rows},
            .shared_bytes = words * sizeof(RunWord) + shared_runs * values_per_run * sizeof(u32),
            .starts_early = true};
  }

  // The kernel's last parameter is this.
  template <class Kernel, class... Arguments>
  void launch(const Context& context, Kernel* kernel, int pixel_bytes,
              Arguments... arguments) const {
    context.allow_shared(reinterpret_cast<const void*>(kernel), grid());
    context.launch("whole image", kernel, moving(grid(), pixel_bytes), arguments..., *this);
  }

  Size size;
  int images;
  int columns;
  int words;
  u32 per_column;  // a multiply by it divides by `columns`
  int share_rows;
  int values_per_run;
  u32 shared_runs;
  u32* spill;
};

// The whole block calls each of these.
class WholeImage {
 public:
  __device__ explicit WholeImage(const WholeImages& images)
      : image(block_column()),
        runs{dynamic_shared<RunWord>(), images.words, images.columns},
        first_word(block_row() * images.share_rows * images.columns),
        end_word(min(first_word + images.share_rows * images.columns, images.words)),
        images_(images) {}

  __device__ void load_bytes(Plane<const u8> gray, int level, bool invert) const {
    load_words(gray.image(image), 0, level, invert,
               [&](u32 word, int /*x*/, int /*y*/, u32 bits) { runs.words[word].bits = bits; });
  }

  // Calls finish(roots), with each run's root. There is room for the runs' other values after them.
  template <class Finish>
  __device__ void join(bool diagonals, Finish finish) {
    runs.count();
    const auto join_in = [&](u32* parents) {
      runs.join(parents, diagonals);
      finish(parents);
    };
    if (runs.run_count <= images_.shared_runs) {
      join_in(reinterpret_cast<u32*>(runs.words + images_.words));
    } else {
      const std::size_t block = std::size_t{gridDim.y} * image + blockIdx.y;
      join_in(images_.spill + block * images_.values_per_run * images_.words * max_runs);
    }
  }

  // Gives each pixel of the block's share its run's value, or 0. A thread takes four.
  __device__ void write(const u32* values, Plane<u32> output) const {
    constexpr int each = 4;
    constexpr int threads_per_word = word_pixels / each;
    const Plane<u32> pixels = output.image(image);
    const int first = lane() % threads_per_word * each;
#pragma unroll 2
    for (int index = first_word + thread_rank() / threads_per_word; index < end_word;
         index += block_threads() / threads_per_word) {
      const RunWord word = runs.words[index];
      Vector four;
#pragma unroll
      for (int i = 0; i < each; ++i) {
        four.words[i] = (word.bits >> first >> i & 1) != 0 ? values[word.run_at(first + i)] : 0;
      }
      const int2 at = corner_of(index);
      store_pixels(four, &pixels(at.x + first, at.y), pixels.width - at.x - first);
    }
  }

  [[nodiscard]] __device__ int2 corner_of(int word) const {
    const int y = static_cast<int>(__umulhi(2 * word, images_.per_column));
    return {(word - y * images_.columns) * word_pixels, y};
  }

  int image;
  WholeRuns runs;
  int first_word;  // of the block's share
  int end_word;

 private:
  const WholeImages& images_;
};

}  // namespace kernelscope::detail::label
