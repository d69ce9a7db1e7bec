// The histogram that a level cuts.
#include "gpu/presentation/inspect.cuh"

namespace kernelscope::detail::threshold {
namespace {

void count_levels(const AnyView& input, const AnyView& /*cells*/, u32* counts,
                  const Values& /*values*/, Stream stream) {
  inspect(input, plane_of<const u8>(input), counts, stream);
}

}  // namespace

Inspector inspector() { return {.counted = "gray levels", .run = count_levels}; }

}  // namespace kernelscope::detail::threshold
