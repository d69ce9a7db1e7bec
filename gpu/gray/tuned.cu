// Gray, tuned: 16 pixels a thread, with dot-product instructions.
//
// Loads and stores are 16 bytes, the widest there are. dp2a multiplies two bytes of a word by two
// 16-bit weights where they lie, so a pixel costs two instructions and is never unpacked. What
// is left is the time that the memory takes. On a small image the launch is the time, and one with
// ragged rows goes by bytes (short_columns.cuh).
#include "gpu/device/short_columns.cuh"
#include "gpu/device/warp_rows.cuh"
#include "gpu/gray/dot_products.cuh"

namespace kernelscope::detail::gray {
namespace {

constexpr int column_rows = 4;
constexpr int small_pixels = 8000;

// A thread writes one vector: 16 pixels, or 8 deep ones. The planes' widths count bytes of gray.
template <int channels, bool batched, class AnyWeights>
__global__ void __launch_bounds__(1024)
    convert(Plane<const u8> picture, Plane<u8> gray, AnyWeights weights) {
  const VectorColumn own(gray, SideBySide::of<batched>(gray, vector_bytes));
  const int y = grid_row();
  wait_for_previous_kernel();
  if (y >= gray.height) return;
  const u8* const from = &picture.image(own.place.image)(own.x * channels, y);
  const uint4 pixels =
      to_gray(load_vectors<channels>(from, (picture.width - own.x) * channels), weights);
  own.store(pixels, y, dynamic_shared<RaggedRow>()[thread_rank() / warp_size]);
}

template <bool batched, class AnyWeights>
auto* kernel_for(int channels) {
  if (channels == 1) return convert<1, batched, AnyWeights>;
  return channels == 3 ? convert<3, batched, AnyWeights> : convert<4, batched, AnyWeights>;
}

template <class Pixel, class AnyWeights>
void convert_vectors(const JobOf<Pixel>& job, AnyWeights weights, const Context& context) {
  constexpr int pixels = vector_bytes / sizeof(Pixel);
  // One kernel serves a deep image and a batch of them.
  auto* const kernel = context.images > 1
                           ? kernel_for<true, AnyWeights>(job.channels)
                           : kernel_for<sizeof(Pixel) != 1, AnyWeights>(job.channels);
  const std::size_t rows = sizeof(RaggedRow) * context.block.threads() / warp_size;
  const Grid grid = context.grid(SideBySide::of(job.gray, pixels), {pixels, 1});
  context.launch("convert", kernel, starting_early(with_shared(grid, rows)), as_bytes(job.picture),
                 as_bytes(job.gray), weights);
}

__global__ void convert_bytes(Job job) {
  write_short_column<column_rows>(job.gray, [&](int x, int y) { return job.gray_at(x, y); });
}

void run(const Job& job, const Context& context) {
  const bool is_ragged = !has_whole_rows(job.picture) || !has_whole_rows(job.gray);
  if (is_ragged && is_small(context, small_pixels)) {
    return context.launch("convert", convert_bytes, short_columns_grid(context, column_rows), job);
  }
  convert_vectors(job, pair_weights(job.weights), context);
}

void run_deep(const JobOf<u16>& job, const Context& context) {
  convert_vectors(job, job.weights, context);
}

}  // namespace

Rung tuned() {
  return {
      {.summary = "16-byte loads and two dot-product instructions a pixel: only memory is left.",
       .stages = {"convert"},
       .blocks = {.preferred = {32, 4}, .width_step = warp_size},
       .drawback = "At 16 pixels a thread, a small image has too few threads to fill the GPU.",
       .depth = Depth::bits16},
      run,
      nullptr,
      run_deep};
}

}  // namespace kernelscope::detail::gray
