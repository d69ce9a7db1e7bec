// How a batch is cut into bands, one for each block (docs/labelling.md).
//
// A band is a stretch of an image's words in raster order. It is made of whole rows, unless one row
// is more than a block can hold.
#pragma once

#include <algorithm>

#include "gpu/bands/divisor.cuh"
#include "gpu/bands/run_words.cuh"

namespace kernelscope::detail::bands {

// Of a kernel that joins a band's runs, unless its words need more: each adds to every barrier.
constexpr int init_warps = 16;

inline std::int64_t words_in(Size image) {
  return std::int64_t{divide_up(image.width, word_pixels)} * image.height;
}

struct Layout {
  static constexpr int arrays = 2;         // in shared memory, with a value for each run
  static constexpr int least_words = 192;  // in a band: below this, seams cost more than they gain
  static constexpr int max_grid_rows = 65535;

  // Two bands for each multiprocessor, as far as their size allows.
  template <class Word>
  static Layout in_bands(const Context& context, int reserved_bytes = 0) {
    constexpr int runs_per_word = 9;  // that shared memory holds: noise has 8
    const int columns = divide_up(context.image.width, word_pixels);
    const int wanted = std::max(2 * context.multiprocessors / context.images, 1);
    const int rows = std::min(
        {std::max({divide_up(context.image.height, wanted), divide_up(least_words, columns), 2}),
         Word::most_words / columns, context.image.height});
    const int words = rows > 0 ? rows * columns : Word::most_words;
    return {context, words, words, sizeof(Word), runs_per_word, reserved_bytes};
  }

  Layout(const Context& context, int band_words, int share_words, int word_bytes, int runs_per_word,
         int reserved_bytes = 0)
      : size(context.image),
        images(context.images),
        columns(divide_up(size.width, word_pixels)),
        by_columns(columns),
        image_words(columns * size.height),
        band_words(band_words),
        by_band_words(band_words),
        share_words(share_words),
        blocks_per_image(divide_up(image_words, share_words)),
        shared_runs(
            std::min<int>(band_words * runs_per_word,
                          (context.shared_bytes - reserved_bytes - band_words * word_bytes) /
                              (arrays * sizeof(u32)))),
        shared_bytes(band_words * word_bytes + shared_runs * arrays * sizeof(u32)) {}

  // A thread for each word, up to `most_warps`, but always enough threads to load the band.
  [[nodiscard]] Grid grid(int most_warps = max_threads / warp_size) const {
    return grid_of(std::max(std::min(divide_up(band_words, warp_size), most_warps),
                            divide_up(band_words, threads_in(words_per_thread))));
  }

  [[nodiscard]] Grid grid_of(int warps) const {
    Grid grid{.blocks = dim3(images, blocks_per_image),
              .threads = dim3(warp_size, warps),
              .shared_bytes = shared_bytes,
              .starts_early = true};
    if (is_transposed()) {
      std::swap(grid.blocks.x, grid.blocks.y);
    } else if (share_words % columns == 0) {
      grid.tile = {size.width, share_words / columns};
    }
    return grid;
  }

  // The images go across the grid and their bands down it, unless it has too few rows for that.
  [[nodiscard]] __host__ __device__ bool is_transposed() const {
    return blocks_per_image > max_grid_rows;
  }
  [[nodiscard]] __device__ int own_image() const {
    return static_cast<int>(is_transposed() ? blockIdx.y : blockIdx.x);
  }
  [[nodiscard]] __device__ int own_block() const {
    return static_cast<int>(is_transposed() ? blockIdx.x : blockIdx.y);
  }

  // The first pixel of a word, which is given by its place in the image.
  [[nodiscard]] __device__ int2 corner_of(int place) const {
    const int row = static_cast<int>(place / by_columns);
    return {(place - row * columns) * word_pixels, row};
  }

  Size size;
  int images;
  int columns;  // words in a row
  Divisor by_columns;
  int image_words;
  int band_words;  // that a block labels
  Divisor by_band_words;
  int share_words;  // that it writes: fewer only where several blocks label one whole image
  int blocks_per_image;
  u32 shared_runs;  // the length of each array
  u32 shared_bytes;
};

}  // namespace kernelscope::detail::bands
