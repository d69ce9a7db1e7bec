// The histogram that a level cuts.
#include "gpu/presentation/inspect.cuh"

namespace kernelscope::detail::threshold {
namespace {

struct DeepBin {
  KERNELSCOPE_HOST_DEVICE int operator()(int x, int y) const {
    return std::min(std::max(gray(x, y) - binning.first, 0) / binning.width, Inspector::bins - 1);
  }

  Plane<const u16> gray;
  Inspector::Binning binning;
};

void count_levels(const AnyView& input, const AnyView& /*cells*/, u32* counts,
                  const Values& /*values*/, Inspector::Binning binning, Stream stream) {
  if (input.sample == Sample::u8) return inspect(input, plane_of<const u8>(input), counts, stream);
  inspect(input, DeepBin{plane_of<const u16>(input), binning}, counts, stream);
}

}  // namespace

Inspector inspector() { return {.counted = "gray levels", .run = count_levels}; }

}  // namespace kernelscope::detail::threshold
