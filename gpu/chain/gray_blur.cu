// Gray and blur in one kernel: each row turns gray on its way into the blur's registers.
//
// The rows that two warps share are converted twice, which costs less than a gray image through
// memory. A batch, a deep or ragged image, or a wide blur takes the two steps.
#include "gpu/blur/column_pairs.cuh"
#include "gpu/chain/fusion.hpp"
#include "gpu/gray/dot_products.cuh"

namespace kernelscope::detail::chain {
namespace {

// Long walks convert few rows twice, and a short chunk leaves the registers for them.
constexpr int resident_warps = 12;
constexpr int max_rows_per_warp = 12;
constexpr int chunk = 2;

template <int count>
struct ColorPixels {
  using Gray = u8;
  static constexpr int channels = count;

  __device__ Vector operator()(const Vectors<count>& bytes) const {
    return as_words(gray::to_gray(bytes, weights));
  }

  gray::PairWeights weights;
};

template <class Pixel>
struct GrayBetween {
  explicit GrayBetween(Arena& arena) : gray(arena.take_plane<Pixel>()) {}

  Plane<Pixel> gray;
};

template <class Pixel>
void convert_then_blur(const Call& call, const Context& context) {
  const auto run = [&](const Call& step) {
    const Rung& tuned = find_rung(step.values.operation(), "tuned");
    (sizeof(Pixel) == 1 ? tuned.run : tuned.run_deep)(step, context);
  };
  AnyView between = call.input;
  if (call.input.channels != Channels::gray) {
    between = view_of(context.scratch<GrayBetween<Pixel>>().gray, Memory::device);
    run({call.input, {}, between, call.values});
  }
  run({between, {}, call.output, *call.partner});
}

template <int channels>
void convert_and_blur(const gray::Job& picture, const blur::Job& blurring, const Context& context) {
  blur::with_radius_among<1, 2, max_streamed_radius>(
      blurring, [&](auto radius, const blur::Job& job) {
        const int rows = rows_to_fill(context, radius, max_rows_per_warp, resident_warps);
        context.launch(
            "gray and blur", blur::paired::walk_streamed<radius(), chunk, ColorPixels<channels>>,
            streamed_grid(context, rows), picture.picture, job.blurred,
            blur::paired::pack<radius()>(job.taps), rows, {gray::pair_weights(picture.weights)});
      });
}

void run_gray_and_blur(const Call& call, const Context& context) {
  const gray::Job picture = gray::Job::of(call);
  const blur::Job blurring{{}, picture.gray, blur::taps_of(*call.partner)};
  if (picture.channels > 1 && can_stream(picture.picture) && has_aligned_rows(picture.gray) &&
      blurring.taps.radius > 0 && blurring.taps.radius <= max_streamed_radius) {
    const auto both = picture.channels == 3 ? convert_and_blur<3> : convert_and_blur<4>;
    return both(picture, blurring, context);
  }
  convert_then_blur<u8>(call, context);
}

}  // namespace

const Fusion& gray_and_blur() {
  static const Fusion fusion{
      Operation::gray,
      Operation::blur,
      [](const Values& /*gray*/, Size /*max_size*/, int /*batch*/) { return true; },
      {find_version(Operation::gray, "tuned"), run_gray_and_blur, reserve<GrayBetween<u8>>,
       convert_then_blur<u16>, reserve<GrayBetween<u16>>}};
  return fusion;
}

}  // namespace kernelscope::detail::chain
