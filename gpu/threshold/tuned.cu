// Threshold, tuned: 16 pixels a thread, and running sums for a window of any size.
//
// cut          compares four bytes at a time (bytes_above.cuh): only the memory's time is left.
// sum bands    adds up bands of rows, so that a tall window starts in a few loads.
// cut at mean  slides the window down the columns and along the rows (running_sums.cu).
//
// A block of the last waits for all its warps twice a row, and on a small image few others can fill
// those waits. So there a small window is added up whole, by bytes (short_columns.cuh).
#include "gpu/device/short_columns.cuh"
#include "gpu/levels/bytes_above.cuh"
#include "gpu/levels/deep_otsu.cuh"
#include "gpu/threshold/running_sums.cuh"

namespace kernelscope::detail::threshold {
namespace {

using namespace levels;

constexpr int rows_per_cut = 2;  // a thread
constexpr int column_rows = 4;

template <class Pixel>
struct Scratch {
  explicit Scratch(Arena& arena) : otsu(arena), bands(arena) {}

  OtsuOf<Pixel> otsu;
  BandSums<Pixel> bands;
};

// The mask of 16 pixels of any other type than unsigned bytes, which are compared one at a time.
template <class Pixel>
__device__ uint4 cut_each(const JobOf<Pixel>& job, const Vectors<sizeof(Pixel)>& row,
                          typename JobOf<Pixel>::Level level) {
  Pixel pixels[vector_bytes];
  memcpy(pixels, row.words, sizeof pixels);
  Vector mask{};
#pragma unroll
  for (int i = 0; i < vector_bytes; ++i)
    mask.words[i / 4] |= u32{job.cut(pixels[i], level)} << (8 * (i % 4));
  return mask.get();
}

// Two pixels an instruction: what a pixel has over the level is 0 or at least 1.
__device__ uint4 cut_each(const JobOf<u16>& job, const Vectors<2>& row, int level) {
  constexpr u32 twice = 0x10001;
  const auto above = [&](int i) {
    return __vminu2(__vmaxu2(row.words[i], level * twice) - level * twice, twice);
  };
  Vector mask;
  for (int i = 0; i < 4; ++i)
    mask.words[i] =
        __byte_perm(above(2 * i), above(2 * i + 1), even_bytes) * 255 ^ (job.invert ? ~0U : 0);
  return mask.get();
}

template <bool batched, class Pixel>
__global__ void __launch_bounds__(threads_in(max_warps)) cut(JobOf<Pixel> job) {
  constexpr int depth = sizeof(Pixel);
  __shared__ RaggedRow ragged[max_warps];
  const VectorColumn own(job.mask, SideBySide::of<batched>(job.mask, vector_bytes));
  const Plane<const u8> gray = as_bytes(job.gray.image(own.place.image));
  int& used_level = job.used_level[own.place.image];
  const int top = grid_row() * rows_per_cut;
  wait_for_previous_kernel();
  if (own.x == 0 && top == 0 && !job.finds_level) used_level = job.given_level();
  Vectors<depth> rows[rows_per_cut];
#pragma unroll
  for (int j = 0; j < rows_per_cut; ++j) {
    if (top + j < gray.height)
      rows[j] = load_vectors<depth>(&gray(own.x * depth, top + j), gray.width - own.x * depth);
  }
  const auto level = job.finds_level ? static_cast<decltype(job.level)>(used_level) : job.level;
  const u32 flip = job.invert ? ~0U : 0;
#pragma unroll
  for (int j = 0; j < rows_per_cut; ++j) {
    if (top + j >= gray.height) return;
    if constexpr (std::is_same_v<Pixel, u8>) {
      const BytesAbove above(level);
      for (u32& word : rows[j].words) word = ((above(word) >> 7) * 255) ^ flip;
      own.store(rows[j].get(), top + j, ragged[thread_row()]);
    } else {
      own.store(cut_each(job, rows[j], level), top + j, ragged[thread_row()]);
    }
  }
}

__global__ void cut_bytes(Job job) {
  write_short_column<column_rows>(job.mask, [&](int x, int y) { return job.cut_at_level(x, y); });
  if (grid_column() == 0 && grid_row() == 0 && !job.finds_level) *job.used_level = job.level;
}

__global__ void cut_bytes_at_mean(Job job) {
  write_short_column<1>(job.mask, [&](int x, int y) { return job.cut_at_mean(x, y); });
  if (grid_column() == 0 && grid_row() == 0) *job.used_level = job.level;
}

// Ragged rows make the running sums slower, so more is worth adding up.
bool adds_up_sooner(const Job& job, const Context& context, bool is_ragged) {
  const int size = 2 * job.radius + 1;
  const int loads = is_ragged ? 110'000 : 56'000;  // of a multiprocessor
  return size <= (is_ragged ? 13 : 9) && is_small(context, loads / (size * size));
}

template <class Pixel>
void cut_vectors(const JobOf<Pixel>& job, const Context& context) {
  const Grid grid = starting_early(
      context.grid(SideBySide::of(job.gray, vector_bytes), {vector_bytes, rows_per_cut}));
  context.launch("cut", context.images > 1 ? cut<true, Pixel> : cut<!has_levels<Pixel>, Pixel>,
                 moving(grid, sizeof(Pixel) + 1), job);
}

void run_typed(const Job& job, const Context& context) {
  const auto scratch = context.scratch<Scratch<u8>>();
  const bool is_ragged = !has_whole_rows(job.gray) || !has_whole_rows(job.mask);
  if (job.radius > 0) {
    if (!adds_up_sooner(job, context, is_ragged)) return cut_at_means(job, scratch.bands, context);
    return context.launch("cut at mean", cut_bytes_at_mean,
                          moving(short_columns_grid(context, 1), 2), job);
  }
  if (job.finds_level) scratch.otsu.run(job.gray, job.used_level, 1, context, job.rule);
  if (!is_small(context, is_ragged ? 8000 : 1000)) return cut_vectors(job, context);
  context.launch("cut", cut_bytes, moving(short_columns_grid(context, column_rows), 2), job);
}

template <class Pixel>
void run_typed(const JobOf<Pixel>& job, const Context& context) {
  if constexpr (has_levels<Pixel>) {
    const auto scratch = context.scratch<Scratch<Pixel>>();
    if (job.radius > 0) return cut_at_means(job, scratch.bands, context);
    if (job.finds_level) scratch.otsu.run(job.gray, job.used_level, 1, context, job.rule);
  }
  cut_vectors(job, context);
}

void run(const Call& call, const Context& context) {
  with_job(call, [&](const auto& job) { run_typed(job, context); });
}

}  // namespace

Rung tuned() {
  return {{.summary = "16 pixels a thread, and running sums that make a window one subtraction.",
           .stages = {"histogram", "otsu", "li", "cut", "sum bands", "cut at mean"},
           .blocks = stacked_warps(4, max_warps),
           .drawback =
               "A small image gives it few threads, and a small window does not repay the sums.",
           .depth = Depth::any},
          run,
          reserve<Scratch<u8>>,
          run,
          reserve<Scratch<u16>>};
}

}  // namespace kernelscope::detail::threshold
