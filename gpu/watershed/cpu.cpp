// Watershed on the CPU.
//
// The threads share the rows, to find the distances, point each pixel uphill and list the saddles.
// Only those are sorted, and one thread joins the groups across them and numbers the pixels.
#include <atomic>
#include <span>

#include "gpu/cpu/foreground_runs.hpp"
#include "gpu/cpu/row_shares.hpp"
#include "gpu/nearest/cpu_passes.hpp"
#include "gpu/watershed/job.hpp"
#include "gpu/watershed/rules.hpp"

namespace kernelscope::detail::watershed {
namespace {

using namespace detail::cpu;

struct Basins {
  static constexpr u32 numbered = 1U << 31;

  explicit Basins(Arena& arena)
      : distances(arena),
        links(arena.take<u32>(arena.image.pixels())),
        passes(arena.take<Pass>(most_passes(arena.image))) {}

  [[nodiscard]] bool is_root(u32 pixel) const {
    return links[pixel] == pixel || links[pixel] >= numbered;
  }

  [[nodiscard]] u32 root_of(u32 pixel) const {
    while (!is_root(pixel)) {
      if (!is_root(links[pixel])) links[pixel] = links[links[pixel]];
      pixel = links[pixel];
    }
    return pixel;
  }

  nearest::CpuPasses distances;
  u32* links;  // a pixel's raster index, or at last for a root `numbered` and its label
  Pass* passes;
};

std::span<Pass> link_pixels(const Job& job, const Basins& basins) {
  constexpr std::size_t at_once = 256;
  std::atomic<std::size_t> listed = 0;
  const int width = job.mask.width;
  in_shares(job.mask.size(), [&](Share share, auto simd) {
    std::array<Pass, at_once> found;
    std::size_t count = 0;
    const auto hand_over = [&] {
      std::copy_n(found.begin(), count, basins.passes + listed.fetch_add(count));
      count = 0;
    };
    for (int y = share.top; y < share.bottom; ++y) {
      each_foreground_run(simd, job.mask.row(y), width, [&](int begin, int end) {
        for (int x = begin; x < end; ++x) {
          const auto index = [&](int cell) -> u32 {
            return (y + Around::down(cell)) * width + x + Around::across(cell);
          };
          const Around around = Around::of(job.labels, x, y);
          basins.links[index(Around::own)] = index(around.highest());
          if (around.saddle_passes() == 0) continue;
          around.each_pass<true>([&](int rank, int cell) {
            found[count++] = {Pass::key_of(job.labels(x, y), x, y, rank), index(Around::own),
                              index(cell)};
            if (count == at_once) hand_over();
          });
        }
      });
    }
    hand_over();
  });
  return {basins.passes, listed};
}

void run(const Job& job, const Context& context) {
  const auto basins = context.scratch<Basins>();
  basins.distances.run(job.mask, job.labels, context);
  const std::span<Pass> passes = link_pixels(job, basins);
  const int width = job.mask.width;
  const auto height_of = [&](u32 pixel) {
    return job.labels(static_cast<int>(pixel % width), static_cast<int>(pixel / width));
  };
  std::ranges::sort(passes, std::greater(), &Pass::key);
  for (const Pass& pass : passes) {
    const auto [low, high] =
        std::ranges::minmax({basins.root_of(pass.a), basins.root_of(pass.b)}, {}, height_of);
    if (is_shallow(height_of(low), pass.level(), job.tolerance)) basins.links[low] = high;
  }

  u32 count = 0;
  with_best_instructions([&](auto simd) {
    for (int y = 0; y < job.mask.height; ++y) {
      each_foreground_run(simd, job.mask.row(y), width, [&](int begin, int end) {
        for (int x = begin; x < end; ++x) {
          u32& link = basins.links[basins.root_of(y * width + x)];
          if (link < Basins::numbered) link = Basins::numbered + ++count;
          job.labels(x, y) = link - Basins::numbered;
        }
      });
    }
  });
  *job.counts = count;
}

}  // namespace

Rung cpu() {
  return {{.memory = Memory::host,
           .summary = "Threads point the pixels uphill, and only the saddles are sorted."},
          run,
          reserve<Basins>};
}

}  // namespace kernelscope::detail::watershed
