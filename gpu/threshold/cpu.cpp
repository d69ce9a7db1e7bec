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

struct Scratch {
  explicit Scratch(Arena& arena)
      : otsu(arena),
        columns(arena),
        running_stride(arena.image.width + 2 * max_radius + 1),
        running(arena.take<u32>(running_stride * most_bands(arena.image))) {}

  BandOtsu otsu;
  BandRows<u16, 1> columns;
  std::size_t running_stride;
  u32* running;  // may wrap, which no difference of two notices
};

void cut_at_level(const Job job, int level, Band band) {
  for (int y = band.top; y < band.bottom; ++y) {
    const u8* from = job.gray.row(y);
    u8* to = job.mask.row(y);
    const u8 flip = job.mask_of(false);
    const auto limit = static_cast<u8>(level);
    vector_for(0, job.gray.width, [=](int x) { to[x] = (from[x] > limit ? 255 : 0) ^ flip; });
  }
}

void cut_at_means(const Job job, const Scratch& scratch, Band band) {
  const int width = job.gray.width;
  const int size = 2 * job.radius + 1;
  const auto row = [&](int y) { return job.gray.row(repeat(y, job.gray.height)); };
  u16* const columns = scratch.columns(band);
  u32* const running = scratch.running + band.index * scratch.running_stride;

  std::fill_n(columns, width, 0);
  for (int j = -job.radius - 1; j < job.radius; ++j) {
    vector_for(0, width, [=, added = row(band.top + j)](int x) { columns[x] += added[x]; });
  }
  for (int y = band.top; y < band.bottom; ++y) {
    const u8* added = row(y + job.radius);
    const u8* dropped = row(y - job.radius - 1);
    vector_for(0, width, [=](int x) { columns[x] += added[x] - dropped[x]; });
    u32 sum = running[0] = 0;
    u32* next = running + 1;
    for (int i = 0; i < job.radius; ++i) *next++ = sum += columns[0];
    for (int x = 0; x < width; ++x) *next++ = sum += columns[x];
    for (int i = 0; i < job.radius; ++i) *next++ = sum += columns[width - 1];
    vector_for(0, width, [=, from = row(y), to = job.mask.row(y)](int x) {
      to[x] =
          job.mask_of(job.is_above_mean(from[x], static_cast<int>(running[x + size] - running[x])));
    });
  }
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<Scratch>();
  in_bands(context.image, [&](Band band, auto /*simd*/) {
    const int level = job.otsu ? scratch.otsu.level(job.gray, band) : job.level;
    if (band.index == 0) *job.used_level = level;
    job.radius > 0 ? cut_at_means(job, scratch, band) : cut_at_level(job, level, band);
  });
}

}  // namespace

Rung<Job> cpu() {
  return {{.memory = Memory::host,
           .summary = "Threads compare in vectors, and slide their window's sums down the image."},
          run,
          reserve<Scratch>};
}

}  // namespace kernelscope::detail::threshold
