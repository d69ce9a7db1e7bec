// Color, tuned: 16 pixels a thread, and whole-number arithmetic done in floats.
//
// A multiprocessor starts twice as many float instructions as integer ones, and a float holds these
// numbers exactly. The bits of the smallest floats, the subnormals, are the whole numbers
// themselves. So multiplying into that range rounds a quotient for nothing, and a range is one
// comparison of bits. Hue and saturation are never shifted back: the ranges' ends are shifted up
// instead.
#include "gpu/color/job.hpp"
#include "gpu/device/warp_rows.cuh"

namespace kernelscope::detail::color {
namespace {

constexpr float unit = 0x1p-149F;

// The products that are shifted back to a range of whole numbers.
struct Products {
  static Products giving(int low, int high) {
    if (low > high) return {-1, 0};
    return {static_cast<float>((1 << (shift - 1)) - low * (1 << shift)) * unit,
            ((high - low + 1U) << shift) - 1};
  }

  // Of a value and `scale` over the divisor. Over 0 that is capped, and the value is then 0 too.
  [[nodiscard]] __device__ bool include(float value, int scale, float divisor) const {
    float inverse = 0;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(divisor));
    const float factor = __saturatef(inverse * __int_as_float(scale));
    return __float_as_uint(fmaf(value, factor, from_first)) <= span;
  }

  float from_first;  // below the first, the sum's sign bit is set
  u32 span;
};

struct Ranges {
  // Before 180 is added to a negative one, hues run from -30 to 150, and those two are the same. So
  // of a range and all the rest, the one without them lies in one piece.
  static Ranges of(const ColorParams& ranges) {
    constexpr int seam = 150;
    const auto unwrapped = [](int hue) { return (hue + 2 * hues - seam) % hues + seam - hues; };
    const auto [low, high] = ranges.hue;
    const bool has_seam = Hsv{seam, 0, 0}.lies_in({ranges.hue});
    const bool has_all = (high + 1) % hues == low;
    return {has_all ? Products::giving(1, 0)
                    : Products::giving(unwrapped(has_seam ? high + 1 : low),
                                       unwrapped(has_seam ? low - 1 : high)),
            has_seam, Products::giving(ranges.saturation.low, ranges.saturation.high),
            static_cast<float>(ranges.value.low + ranges.value.high) / 2,
            static_cast<float>(ranges.value.high - ranges.value.low) / 2};
  }

  // Each channel is a float's bits: 2^23 and the byte.
  [[nodiscard]] __device__ bool include(u32 red, u32 green, u32 blue) const {
    const auto gap = [](u32 a, u32 b) { return __uint_as_float(a) - __uint_as_float(b); };
    const u32 most = max(max(red, green), blue);
    const float value = __uint_as_float(most) - 0x1p23F;
    const float spread = gap(most, min(min(red, green), blue));
    float turn = fmaf(4, spread, gap(red, green));
    if (most == green) turn = fmaf(2, spread, gap(blue, red));
    if (most == red) turn = gap(green, blue);
    const bool has_hue = hue.include(turn, hue_scale, spread) != takes_other_hues;
    const bool has_saturation = saturation.include(spread, saturation_scale, value);
    return has_hue && has_saturation && fabsf(value - middle_value) <= value_reach;
  }

  Products hue;
  bool takes_other_hues;
  Products saturation;
  float middle_value;
  float value_reach;
};

template <int channels, bool blue_first>
__global__ void __launch_bounds__(1024)
    select_vectors(Plane<const u8> picture, Plane<u8> mask, Ranges ranges) {
  const VectorColumn own(mask, SideBySide::of(mask, vector_bytes));
  const int y = grid_row();
  wait_for_previous_kernel();
  if (y >= mask.height) return;
  const auto colors = load_vectors<channels>(&picture.image(own.place.image)(own.x * channels, y),
                                             (picture.width - own.x) * channels);
  Vector selected{};
#pragma unroll
  for (int i = 0; i < vector_bytes; ++i) {
    const auto channel = [&](int index) {
      const int byte = i * channels + (channels > 1 ? index : 0);
      return __byte_perm(colors.words[byte / 4], 0x4b000000, 0x7440 + byte % 4);
    };
    if (ranges.include(channel(blue_first ? 2 : 0), channel(1), channel(blue_first ? 0 : 2)))
      selected.words[i / 4] += 255U << 8 * (i % 4);
  }
  own.store(selected.get(), y, dynamic_shared<RaggedRow>()[thread_rank() / warp_size]);
}

template <int channels>
auto* kernel_for(bool blue_first) {
  return blue_first ? select_vectors<channels, true> : select_vectors<channels, false>;
}

void run(const Job& job, const Context& context) {
  auto* const kernel = job.channels == 1   ? select_vectors<1, false>
                       : job.channels == 3 ? kernel_for<3>(job.blue_first)
                                           : kernel_for<4>(job.blue_first);
  const std::size_t rows = sizeof(RaggedRow) * context.block.threads() / warp_size;
  const Grid grid = context.grid(SideBySide::of(job.mask, vector_bytes), {vector_bytes, 1});
  context.launch("select", kernel, starting_early(with_shared(grid, rows)), job.picture, job.mask,
                 Ranges::of(job.ranges));
}

}  // namespace

Rung tuned() {
  return {{.summary = "16 pixels a thread, in floats that round and compare as whole numbers.",
           .stages = {"select"},
           .blocks = {.preferred = {32, 4}, .width_step = warp_size},
           .drawback = "At 16 pixels a thread, a small image has too few threads to fill the GPU."},
          run};
}

}  // namespace kernelscope::detail::color
