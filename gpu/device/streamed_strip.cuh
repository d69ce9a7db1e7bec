// A strip (strip.cuh) whose rows go straight to registers, a chunk ahead of the arithmetic.
//
// A staged strip passes its rows through shared memory, and its block waits for all of them. Here
// there is no barrier. It takes one image whose rows are whole aligned vectors, as a border is then
// a shuffle of one lane's bytes. One lane on each side is halo enough at either depth.
#pragma once

#include <climits>

#include "gpu/device/strip.cuh"

namespace kernelscope::detail {

constexpr int max_streamed_radius = 3;

inline bool can_stream(Plane<const u8> image) {
  return image.images == 1 && has_whole_rows(image) && image.height > max_streamed_radius &&
         image.pitch <= INT_MAX;
}

inline Grid streamed_grid(const Context& context, int rows_per_warp) {
  const Size tile{strip_lanes * vector_bytes / context.sample_bytes,
                  context.block.height * rows_per_warp};
  return starting_early(shaped(tile_grid(context.image, context.block, tile)));
}

// What a strip streams, if it is gray already.
template <class Pixel>
struct GrayPixels {
  using Gray = Pixel;
  static constexpr int channels = 1;

  __device__ Vector operator()(const Vector& bytes) const { return bytes; }
};

// It is given the image's bytes, and `x` counts bytes of gray.
template <Border border, int radius, int chunk, class Pixels = GrayPixels<u8>>
class StreamedStrip {
 public:
  static constexpr int image = 0;

  __device__ StreamedStrip(Plane<const u8> input, int rows_per_warp, Pixels pixels = {})
      : x((block_column() * strip_lanes + thread_column() - 1) * vector_bytes),
        y(grid_row() * rows_per_warp),
        rows(rows_per_warp),
        pixels_(pixels),
        column_(&input(min(max(x, 0), input.width - vector_bytes) * Pixels::channels, 0)),
        pitch_(static_cast<int>(input.pitch)),
        last_row_(input.height - 1),
        last_wanted_(min(y + rows, input.height) - 1 + radius),
        last_word_(x >= 0    ? as_it_is
                   : mirrors ? 0x5670
                             : 0x4444),
        first_word_(x < input.width ? as_it_is
                    : mirrors       ? 0x0456
                                    : 0x7777) {
    wait_for_previous_kernel();
    Loaded halo[2 * radius + 1];
#pragma unroll
    for (int i = 0; i < 2 * radius; ++i) halo[i] = load(i - radius);
#pragma unroll
    for (int i = 0; i < chunk; ++i) ahead_[i] = load(radius + i);
#pragma unroll
    for (int i = 0; i < 2 * radius; ++i) ready_[i] = bordered(halo[i]);
  }

  // Before the rows of output from `first` on. The chunk that has arrived makes room for the next.
  __device__ void begin_chunk(int first) {
#pragma unroll
    for (int i = 0; i < chunk; ++i) ready_[i] = bordered(ahead_[i]);
    if (first + chunk < rows) {
#pragma unroll
      for (int i = 0; i < chunk; ++i) ahead_[i] = load(first + chunk + radius + i);
    }
  }

  // Each row is taken once, in order from -radius.
  __device__ Vector row(int /*offset*/) {
    const Vector own = ready_[0];
#pragma unroll
    for (int i = 1; i < most_ready; ++i) ready_[i - 1] = ready_[i];
    return own;
  }

  [[nodiscard]] __device__ bool has_output(int image_width) const {
    return thread_column() >= 1 && thread_column() <= strip_lanes && x < image_width;
  }

  // As a staged strip's. A chunk is unrolled, so that the rows in flight stay in their registers.
  template <int /*unrolled_rows*/, class PixelsOf>
  __device__ void write(Plane<typename Pixels::Gray> gray, PixelsOf pixels_of) {
    const Plane<u8> output = as_bytes(gray);
    u8* to = output.row(y) + x;
#pragma unroll 1
    for (int first = 0; first < rows; first += chunk) {
      begin_chunk(first);
#pragma unroll
      for (int i = 0; i < chunk; ++i, to += output.pitch) {
        if (first + i >= rows) return;
        const uint4 pixels = pixels_of(first + i);
        if (has_output(output.width) && y + first + i <= last_row_) {
          *reinterpret_cast<uint4*>(to) = pixels;
        }
      }
    }
  }

  int x;
  int y;
  int rows;  // the same in every warp, so some may lie below the image

 private:
  using Loaded = Vectors<Pixels::channels>;

  static constexpr bool mirrors = border(-1, 2) == 1;
  static constexpr u32 as_it_is = 0x3210;
  static constexpr int most_ready = chunk > 2 * radius ? chunk : 2 * radius;

  // Past the last row that is wanted it loads that again, as a branch here would make the compiler
  // copy registers that are still in flight.
  [[nodiscard]] __device__ Loaded load(int offset) const {
    const int wanted = min(y + offset, last_wanted_);
    const int row =
        mirrors ? last_row_ - abs(last_row_ - abs(wanted)) : min(max(wanted, 0), last_row_);
    return load_aligned<Pixels::channels>(column_ + std::int64_t{pitch_} * row);
  }

  [[nodiscard]] __device__ Vector bordered(const Loaded& loaded) const {
    const Vector own = pixels_(loaded);
    const auto& [a, b, c, d] = own.words;
    if constexpr (sizeof(typename Pixels::Gray) == 1) {
      return {{__byte_perm(a, d, first_word_), b, c, __byte_perm(d, a, last_word_)}};
    } else {
      static_assert(mirrors);
      // Three pixels are a word and a half. Of 0 to 7, the left lane ends in 3 2 1, and the right
      // lane begins with 6 5 4.
      const bool is_left = last_word_ != as_it_is;
      const bool is_right = first_word_ != as_it_is;
      return {{is_right ? __byte_perm(d, c, outer_halves) : a, is_right ? c : b, is_left ? b : c,
               is_left ? __byte_perm(b, a, outer_halves) : d}};
    }
  }

  Pixels pixels_;
  const u8* column_;
  int pitch_;
  int last_row_;
  int last_wanted_;
  // A lane outside the image loads the vector next to it, and these pick its nearest three pixels.
  u32 last_word_;
  u32 first_word_;
  Loaded ahead_[chunk];
  Vector ready_[most_ready];
};

}  // namespace kernelscope::detail
