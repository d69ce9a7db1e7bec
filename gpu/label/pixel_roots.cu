#include "gpu/label/pixel_roots.cuh"

#include "gpu/device/scan.cuh"

namespace kernelscope::detail::label {
namespace {

template <bool from_ids>
__global__ void link_to_self(Job job, PixelRoots state) {
  const int x = grid_column();
  const int y = grid_row();
  if (!job.labels.contains(x, y)) return;
  state.links[state.index(x, y)] =
      is_foreground<from_ids>(job, x, y) ? state.index(x, y) : background;
}

// A warp a row.
__global__ void count_roots(PixelRoots state, int height) {
  const int y = grid_row();
  if (y >= height) return;
  u32 count = 0;
  for (int word = 0; word < state.words_per_row; ++word) {
    const int x = word * warp_size + lane();
    const bool is_root = x < state.width && state.links[state.index(x, y)] == state.index(x, y);
    const u32 roots = lanes_where(is_root);
    if (lane() == 0) state.words[y * state.words_per_row + word] = {roots, count};
    count += __popc(roots);
  }
  if (lane() == 0) state.roots_above[y] = count;
}

__global__ void __launch_bounds__(1024) sum_rows(Job job, PixelRoots state) {
  const u32 count = block_exclusive_scan(state.roots_above, job.labels.height);
  if (thread_rank() == 0) *job.summary = {count, threshold_of(job)};
}

__device__ u32 number_of(u32 root, const PixelRoots& state) {
  const u32 x = root % state.width;
  const u32 y = root / state.width;
  const PixelRoots::RootWord word = state.words[y * state.words_per_row + x / warp_size];
  return state.roots_above[y] + word.roots_to_the_left +
         __popc(word.roots << (warp_size - 1 - x % warp_size));
}

__global__ void write_labels(Plane<u32> labels, PixelRoots state) {
  const int x = grid_column();
  const int y = grid_row();
  if (!labels.contains(x, y)) return;
  const u32 root = state.links[state.index(x, y)];
  labels(x, y) = root == background ? 0 : number_of(root, state);
}

}  // namespace

void PixelRoots::start(const Job& job, const Context& context) const {
  choose_threshold(job, otsu, context);
  context.launch("start", job.from_ids() ? link_to_self<true> : link_to_self<false>, context.grid(),
                 job, *this);
}

void PixelRoots::number(const Job& job, const Context& context) const {
  constexpr int rows = 4;
  context.launch("count roots", count_roots,
                 tile_grid(context.image, {warp_size, rows}, {width, rows}), *this,
                 context.image.height);
  context.launch("sum rows", sum_rows, linear_grid(1, 1024), job, *this);
  context.launch("write", write_labels, context.grid(), job.labels, *this);
}

}  // namespace kernelscope::detail::label
