// Threshold on the CPU, with running sums.
//
// Each thread keeps its window's column sums, and moves them down a row by adding one row and
// taking one away. A running sum along those gives every window in one subtraction, so the size
// costs nothing. That sum is serial, and is most of the time.
#include "gpu/levels/cpu_otsu.hpp"
#include "gpu/threshold/job.hpp"

namespace kernelscope::detail::threshold {
namespace {

using namespace levels;

using namespace detail::cpu;

template <class Pixel>
struct Scratch {
  using ColumnSum = std::conditional_t<sizeof(Pixel) == 1, u16, u32>;

  explicit Scratch(Arena& arena)
      : otsu(arena),
        columns(arena),
        running_stride(arena.image.width + 2 * max_radius + 1),
        running(arena.take<u32>(running_stride * most_shares(arena.image))) {}

  ShareOtsu<Pixel> otsu;
  ShareRows<ColumnSum, 1> columns;
  std::size_t running_stride;
  u32* running;  // may wrap, which no difference of two notices
};

template <class Pixel>
void cut_at_level(const JobOf<Pixel> job, typename JobOf<Pixel>::Level level, Share share) {
  for (int y = share.top; y < share.bottom; ++y) {
    const Pixel* from = job.gray.row(y);
    u8* to = job.mask.row(y);
    if constexpr (has_levels<Pixel>) {
      // A comparison as narrow as the pixels fits the most of them in a vector.
      const u8 flip = job.mask_of(false);
      const auto limit = static_cast<Pixel>(level);
      vector_for(0, job.gray.width, [=](int x) { to[x] = (from[x] > limit ? 255 : 0) ^ flip; });
    } else {
      vector_for(0, job.gray.width, [=](int x) { to[x] = job.cut(from[x], level); });
    }
  }
}

template <class Pixel>
void cut_at_means(const JobOf<Pixel> job, const Scratch<Pixel>& scratch, Share share) {
  const int offset = job.offset_of(0);
  const int width = job.gray.width;
  const int size = 2 * job.radius + 1;
  const auto row = [&](int y) { return job.gray.row(repeat(y, job.gray.height)); };
  auto* const columns = scratch.columns(share);
  u32* const running = scratch.running + share.index * scratch.running_stride;

  std::fill_n(columns, width, 0);
  for (int j = -job.radius - 1; j < job.radius; ++j) {
    vector_for(0, width, [=, added = row(share.top + j)](int x) { columns[x] += added[x]; });
  }
  for (int y = share.top; y < share.bottom; ++y) {
    const Pixel* added = row(y + job.radius);
    const Pixel* dropped = row(y - job.radius - 1);
    vector_for(0, width, [=](int x) { columns[x] += added[x] - dropped[x]; });
    u32 sum = running[0] = 0;
    u32* next = running + 1;
    for (int i = 0; i < job.radius; ++i) *next++ = sum += columns[0];
    for (int x = 0; x < width; ++x) *next++ = sum += columns[x];
    for (int i = 0; i < job.radius; ++i) *next++ = sum += columns[width - 1];
    vector_for(0, width, [=, from = row(y), to = job.mask.row(y)](int x) {
      to[x] = job.mask_of(job.is_above_mean(from[x] + offset, running[x + size] - running[x]));
    });
  }
}

template <class Pixel>
void run_typed(const JobOf<Pixel>& job, const Context& context) {
  *job.used_level = job.given_level();
  in_shares(context.image, [&](Share share, auto /*simd*/) {
    auto level = job.level;
    if constexpr (has_levels<Pixel>) {
      const auto scratch = context.scratch<Scratch<Pixel>>();
      if (job.radius > 0) return cut_at_means(job, scratch, share);
      if (job.finds_level) level = scratch.otsu.level(job.gray, share, job.rule);
      if (share.index == 0) *job.used_level = level;
    }
    cut_at_level(job, level, share);
  });
}

void run(const Call& call, const Context& context) {
  with_job(call, [&](const auto& job) { run_typed(job, context); });
}

}  // namespace

Rung cpu() {
  return {{.memory = Memory::host,
           .summary = "Threads compare in vectors, and slide their window's sums down the image.",
           .depth = Depth::any},
          run,
          reserve<Scratch<u8>>,
          run,
          reserve<Scratch<u16>>};
}

}  // namespace kernelscope::detail::threshold
