// Watershed's peaks, and its basins before any are joined. views.glsl colours the same cells.
#include <cuda/std/atomic>

#include "gpu/engine/setup.hpp"
#include "gpu/nearest/cpu_passes.hpp"
#include "gpu/nearest/near_tiles.cuh"
#include "gpu/presentation/inspect.cuh"
#include "gpu/runtime/text.hpp"
#include "gpu/watershed/rules.hpp"

namespace kernelscope::detail::watershed {
namespace {

enum class Shown : u8 { peaks, basins };

// A cell holds the way from its pixel to its peak, down and across in its two halves, each above
// this. The background's is 0.
constexpr u32 at_peak = 0x8000'8000;

// A link has its target's row and column in its halves.
struct PointUphill {
  Plane<const u32> squares;
  Plane<u32> links;

  __host__ __device__ int operator()(int x, int y) const {
    if (squares(x, y) == 0) return -1;
    const int cell = Around::of(squares, x, y).highest();
    links(x, y) = (y + Around::down(cell)) << 16 | (x + Around::across(cell));
    return -1;
  }
};

// Every thread shortens the paths of the others.
struct Climb {
  Plane<u32> cells;
  Plane<u32> links;

  __host__ __device__ int operator()(int x, int y) const {
    if (cells(x, y) == 0) return -1;
    constexpr auto relaxed = cuda::std::memory_order_relaxed;
    const auto link_of = [&](u32 at) {
      return cuda::std::atomic_ref<u32>(
          links(static_cast<int>(at & 0xffff), static_cast<int>(at >> 16)));
    };
    const u32 own = y << 16 | x;
    u32 peak = own;
    for (u32 next = 0; (next = link_of(peak).load(relaxed)) != peak;) {
      next = link_of(next).load(relaxed);
      link_of(peak).store(next, relaxed);
      peak = next;
    }
    cells(x, y) = at_peak + peak - own;
    return -1;
  }
};

template <class Distances>
struct Slopes {
  explicit Slopes(Arena& arena) : distances(arena), links(arena.take_plane<u32>()) {}

  static void fill(const AnyView& input, Plane<u32> cells, u32* counts, Stream stream) {
    const bool on_gpu = input.memory == Memory::device;
    const Setup setup("watershed", find_version(Operation::watershed, on_gpu ? "tuned" : "cpu"),
                      input.size, {});
    Arena counting(nullptr, input.size, 1, 0);
    reserve<Slopes>(counting);
    const Buffer room = setup.allocate(counting, {.stream = stream});
    Context context = setup.context_for(input, stream);
    context.workspace = room.data();
    const auto [distances, links] = context.scratch<Slopes>();
    distances.run(plane_of<const u8>(input), cells, context);
    inspect(input, PointUphill{cells, links}, counts, stream);
    inspect(input, Climb{cells, links}, counts, stream);
    if (on_gpu) synchronise(stream);
  }

  Distances distances;
  Plane<u32> links;
};

void fill_cells(const AnyView& input, const AnyView& cells, u32* counts, const Values& /*values*/,
                Inspector::Binning /*binning*/, Stream stream) {
  (input.memory == Memory::host
       ? Slopes<nearest::CpuPasses>::fill
       : Slopes<nearest::NearTiles>::fill)(input, plane_of<u32>(cells), counts, stream);
}

std::string text_of(int view, u32 cell, const Values& /*values*/) {
  if (static_cast<Shown>(view) == Shown::peaks) return cell == at_peak ? "yes" : "no";
  if (cell == 0) return "none";
  return concat(static_cast<int>(cell & 0xffff) - 0x8000, ", ",
                static_cast<int>(cell >> 16) - 0x8000);
}

}  // namespace

Inspector inspector() {
  return {.views = {{"peaks", true}, {"basins", true}}, .run = fill_cells, .text = text_of};
}

}  // namespace kernelscope::detail::watershed
