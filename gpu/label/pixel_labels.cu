#include "gpu/label/pixel_labels.cuh"

namespace kernelscope::detail::label {
namespace {

template <bool from_ids>
__global__ void link_to_self(Job job, PixelLabels state) {
  const int x = grid_column();
  const int y = grid_row();
  if (!job.labels.contains(x, y)) return;
  state.start_link(job, x, y, is_foreground<from_ids>(job, x, y) ? state.index(x, y) : background);
}

}  // namespace

void PixelLabels::start(const Job& job, const Context& context) const {
  choose_threshold(job, otsu, context);
  context.launch("start", job.from_ids() ? link_to_self<true> : link_to_self<false>, context.grid(),
                 job, *this);
}

}  // namespace kernelscope::detail::label
