// Color, tuned: two pixels an instruction, and no pixel's hue or saturation is ever worked out.
//
// A pixel's spread is its greatest channel less its least, and its turn says how far round the
// wheel it lies, from -3 to 3 spreads. Among pixels of one value, saturation grows with the spread,
// and among those of one spread, hue grows with the turn. So a block first tabulates where the
// ranges end, for each value and each spread, and a pixel is then two lookups and no division.
#include "gpu/color/job.hpp"
#include "gpu/device/halves.cuh"
#include "gpu/device/warp_rows.cuh"

namespace kernelscope::detail::color {
namespace {

constexpr int levels = 256;
constexpr int seam = hues / 2;  // the hue at which turns begin and end
constexpr u32 signs = 0x80008000;

// Kept in halves, whose bits below 2048 are a whole number in units of the smallest half.
struct Ends {
  // From `first` up to just before `end`.
  __device__ static Ends of(int first, int end) {
    const auto half_of = [](int number) {
      return min(abs(number), 2047) | (number >> 31 & 0x8000);
    };
    return {halves_of(half_of(-first) | half_of(end - 1) << 16)};
  }

  // Of one number in both halves. A half is negative if the number lies beyond that end.
  [[nodiscard]] __device__ u32 margins(half2 number) const {
    return bits_of(__hfma2(number, __floats2half2_rn(1, -1), both));
  }

  half2 both;
};

// The least number that Hsv::scaled() takes to `result` or more.
__device__ int least_giving(int result, int factor) {
  return __float2int_ru(static_cast<float>(result * (1 << shift) - (1 << (shift - 1))) /
                        static_cast<float>(factor));
}

// A range of hues that does not hold the seam, counted from -89: the one asked for, or all the
// rest.
struct Arc {
  static Arc of(ColorParams::Range hue) {
    const auto signed_hue = [](int own) { return (own + seam) % hues - seam; };
    if ((hue.high + 1) % hues == hue.low) return {1, 0, ~0U};
    if (!Hsv{seam, 0, 0}.lies_in({hue})) return {signed_hue(hue.low), signed_hue(hue.high), 0};
    return {signed_hue(hue.high + 1), signed_hue(hue.low - 1 + hues), ~0U};
  }

  [[nodiscard]] __device__ Ends turns_at(int spread) const {
    const int factor = Hsv::factor(hue_scale, spread);
    const auto first_turn = [&](int hue) {
      // Where blue is the greatest channel, OpenCV counts the other way round the wheel.
      const int rounds = hue <= -hues / 6 ? 1 : 0;
      return least_giving(hue + rounds * hues, factor) - rounds * 6 * max(spread, 1);
    };
    return Ends::of(first_turn(low), first_turn(high + 1));
  }

  int low;
  int high;
  u32 is_the_rest;  // in every bit
};

// Four pixels' margins, as a byte each that is 255 if either end is missed.
__device__ u32 misses(const u32 (&margins)[4]) {
  const auto signs_of = [](u32 a, u32 b) {
    u32 bytes = 0;
    asm("prmt.b32 %0, %1, %2, 0xfbd9;" : "=r"(bytes) : "r"(a), "r"(b));
    return bytes;
  };
  const u32 first = signs_of(margins[0], margins[1]);
  const u32 second = signs_of(margins[2], margins[3]);
  return __byte_perm(first, second, 0x5410) | __byte_perm(first, second, 0x7632);
}

struct Tables {
  __device__ void fill(const ColorParams& ranges, Arc arc) {
    for (int level = thread_rank(); level < levels; level += blockDim.x * blockDim.y) {
      const int factor = Hsv::factor(saturation_scale, level);
      const bool has_value = level >= ranges.value.low && level <= ranges.value.high;
      spreads[level] = Ends::of(least_giving(ranges.saturation.low, factor),
                                has_value ? least_giving(ranges.saturation.high + 1, factor) : 0);
      turns[level] = arc.turns_at(level);
    }
    __syncthreads();
  }

  // Of two pixels, whose channels have 16 bits each.
  __device__ void find_margins(u32 red, u32 green, u32 blue, u32* of_spread, u32* of_turn) const {
    const u32 value = extreme_pair<true, 255>(red, green, blue);
    const u32 least = extreme_pair<false, 255>(red, green, blue);
    const u32 spread = value - least;
    const u32 side = bits_of(halves_of(green) - halves_of(blue)) & signs;
    const u32 turn = (green + blue - red + spread - least) | side;
    const auto look_up = [](const Ends* table, u32 level, u32 numbers, u32* margins) {
      const auto at = [&](u32 weights) {
        return *reinterpret_cast<const Ends*>(reinterpret_cast<const u8*>(table) +
                                              __dp2a_lo(level, weights, 0U));
      };
      margins[0] = at(sizeof(Ends)).margins(__low2half2(halves_of(numbers)));
      margins[1] = at(sizeof(Ends) << 8).margins(__high2half2(halves_of(numbers)));
    };
    look_up(spreads, value, spread, of_spread);
    look_up(turns, spread, turn, of_turn);
  }

  Ends spreads[levels];  // by value
  Ends turns[levels];    // by spread
};

// One channel of pixels `first` and the next.
template <int channels>
__device__ u32 channel_pair(const Vectors<channels>& colors, int first, int channel) {
  const int byte = first * channels + (channels > 1 ? channel : 0);
  const int next = byte + channels;
  const u32 word = colors.words[byte / 4];
  if (byte / 4 == next / 4) return __byte_perm(word, 0, 0x4040 + byte % 4 + (next % 4 << 8));
  return __byte_perm(word, colors.words[next / 4], 0x0400 + byte % 4 + (next % 4 << 8)) & 0xff00ff;
}

template <int channels, bool blue_first>
__global__ void __launch_bounds__(1024)
    select_vectors(Plane<const u8> picture, Plane<u8> mask, ColorParams ranges, Arc arc, int rows) {
  __shared__ Tables tables;
  const VectorColumn own(mask, SideBySide::of(mask, vector_bytes));
  const int top = grid_row() * rows;
  const int bottom = min(top + rows, mask.height);
  const auto load = [&](int y) {
    return load_vectors<channels>(&picture.image(own.place.image)(own.x * channels, y),
                                  (picture.width - own.x) * channels);
  };
  wait_for_previous_kernel();
  // Each row is on its way while the tables are filled, or the row above is worked on.
  Vectors<channels> next{};
  if (top < bottom) next = load(top);
  tables.fill(ranges, arc);
  for (int y = top; y < bottom; ++y) {
    const auto colors = next;
    if (y + 1 < bottom) next = load(y + 1);
    Vector selected;
#pragma unroll
    for (int word = 0; word < 4; ++word) {
      u32 of_spread[4];
      u32 of_turn[4];
#pragma unroll
      for (int i = 0; i < 4; i += 2) {
        const auto pair = [&](int channel) { return channel_pair(colors, 4 * word + i, channel); };
        tables.find_margins(pair(blue_first ? 2 : 0), pair(1), pair(blue_first ? 0 : 2),
                            of_spread + i, of_turn + i);
      }
      selected.words[word] = ~(misses(of_spread) | (misses(of_turn) ^ arc.is_the_rest));
    }
    own.store(selected.get(), y, dynamic_shared<RaggedRow>()[thread_rank() / warp_size]);
  }
}

template <int channels>
auto* kernel_for(bool blue_first) {
  return blue_first ? select_vectors<channels, true> : select_vectors<channels, false>;
}

// More rows a thread repay the tables, which cost about half a row, but share the work less evenly.
// This takes the number that leaves the busiest multiprocessor the least to do.
int rows_for(const Job& job, const Context& context) {
  // A warp at a ragged end cannot load ahead, and would finish long after the others.
  const int most = has_whole_rows(job.picture) && has_whole_rows(job.mask) ? 6 : 2;
  const auto cost = [&](int rows) {
    const dim3 blocks =
        context.grid(SideBySide::of(job.mask, vector_bytes), {vector_bytes, rows}).blocks;
    const std::int64_t count = std::int64_t{blocks.x} * blocks.y * blocks.z;
    return (1 + (count - 1) / context.multiprocessors) * (2 * rows + 1);
  };
  int best = 1;
  for (int rows = 2; rows <= most; ++rows) best = cost(rows) < cost(best) ? rows : best;
  return best;
}

void run(const Job& job, const Context& context) {
  auto* const kernel = job.channels == 1   ? select_vectors<1, false>
                       : job.channels == 3 ? kernel_for<3>(job.blue_first)
                                           : kernel_for<4>(job.blue_first);
  const int rows = rows_for(job, context);
  const std::size_t room = sizeof(RaggedRow) * context.block.threads() / warp_size;
  const Grid grid = context.grid(SideBySide::of(job.mask, vector_bytes), {vector_bytes, rows});
  context.launch("select", kernel, starting_early(with_shared(grid, room)), job.picture, job.mask,
                 job.ranges, Arc::of(job.ranges.hue), rows);
}

}  // namespace

Rung tuned() {
  return {{.summary = "Two pixels an instruction, against tables of where the ranges end.",
           .stages = {"select"},
           .blocks = {.preferred = {32, 8}, .width_step = warp_size},
           .drawback = "Every block fills its own tables, which a small image does not repay."},
          run};
}

}  // namespace kernelscope::detail::color
