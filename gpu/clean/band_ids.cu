// The first kernel copies the ids as it loads them, so the last writes only the pixels that change.
//
// To fill holes, the background has runs too. A hole takes the id around it only if it touches one
// object, so a further kernel looks at the neighbours of each hole that is small enough.
#include "gpu/clean/band_ids.cuh"

namespace kernelscope::detail::clean {
namespace {

using bands::IdWord;
using StoredIds = bands::StoredBand<IdWord>;

// Calls visit(place, word, x) for a pixel of each object's run that touches `pixels` of the
// word at `place`. A hole does not reach the border, so those neighbours exist.
template <class Visit>
__device__ void each_neighbour(const StoredIds& band, int place, u32 pixels, bool diagonals,
                               Visit visit) {
#pragma unroll 1
  for (int cell = 0; cell < 9; ++cell) {
    const int across = cell % 3 - 1;
    const int down = cell / 3 - 1;
    const u32 sideways = across < 0 ? pixels << 31 : across > 0 ? pixels >> 31 : widened(pixels);
    const u32 reached = down == 0 || diagonals ? sideways : across == 0 ? pixels : 0;
    if (reached == 0) continue;
    const int near = place + down * band.layout.columns + across;
    const IdWord word = band.parts.word_at(band.layout, band.image, near);
    const u32 touched = reached & word.objects;
    each_bit(touched & (word.changes | ~(touched << 1)), [&](int x) { visit(near, word, x); });
  }
}

// An object has no use for its area here, so that place keeps its id.
__global__ void __launch_bounds__(bands::max_threads)
    surround(IdSource source, Sieve sieve, BandIds state, Layout layout) {
  const StoredIds band(state.regions.parts, layout);
  const SplicedForest forest = band.parts.forest(layout, band.image);
  const auto note = [&](u32 hole, int place, IdWord word, int x) {
    const u32 object = forest.read_root(band.parts.node_of(
        layout, band.image, band.parts.first_node_near(layout, place), word.run_at(x)));
    u32* const neighbour = state.neighbours(layout) + hole;
    u32 known = load_relaxed(neighbour);
    if (known == IdPass::no_object) known = atomicCAS(neighbour, known, object);
    if (known == IdPass::no_object) {
      const int2 corner = layout.corner_of(place);
      atomicExch(state.regions.areas(layout) + object,
                 source.ids.image(band.image)(corner.x + x, corner.y));
    } else if (known != object && known != IdPass::several) {
      atomicExch(neighbour, IdPass::several);
    }
  };
  band.with_parts([&](const u16* part_of, u32* roots, u32 /*room*/) {
    wait_for_previous_kernel();
    each_below(band.part_count, [&](u32 part) { roots[part] = band.root_of(part); });
    __syncthreads();
    each_below(band.word_count, [&](int index) {
      const IdWord own = band.words[index];
      for (u32 rest = judged(source, own); rest != 0;) {
        const u32 hole = roots[part_of[own.run_at(lowest_bit(rest))]];
        const u32 pixels = own.take_run(rest);
        if (state.regions.keeps(sieve, layout, hole)) continue;
        each_neighbour(band, band.first_word + index, pixels, !source.diagonals,
                       [&](int place, IdWord word, int x) { note(hole, place, word, x); });
      }
    });
  });
}

// Each lane finds the pixels of a word that change, and then the warp writes such words in turn.
__global__ void __launch_bounds__(bands::max_threads)
    paint_ids(IdPass pass, Sieve sieve, BandIds state, Layout layout) {
  constexpr u32 stays = IdPass::no_object;
  const StoredIds band(state.regions.parts, layout);
  const IdPass own = pass.image(band.image);
  band.with_parts([&](const u16* part_of, u32* fates, u32 /*room*/) {
    wait_for_previous_kernel();
    each_below(band.part_count, [&](u32 part) {
      const u32 root = band.root_of(part);
      if (!pass.fills) {
        fates[part] = state.regions.keeps(sieve, layout, root) ? stays : 0;
        return;
      }
      const u32 object = root != anchor ? state.neighbours(layout)[root] : stays;
      fates[part] = object == IdPass::several ? stays : object;
    });
    __syncthreads();
    for (int first = thread_rank() - lane(); first < band.word_count; first += block_threads()) {
      const IdWord word = band.word_or_empty(first + lane());
      const u32 changed = word.pixels_where([&](u32 run) { return fates[part_of[run]] != stays; });
      each_bit(lanes_where(changed != 0), [&](int i) {
        if ((__shfl_sync(all_lanes, changed, i) >> lane() & 1) == 0) return;
        const u32 fate = fates[part_of[band.words[first + i].run_at(lane())]];
        const int2 corner = band.corner_of(first + i);
        own.write(corner.x + lane(), corner.y,
                  pass.fills ? state.regions.areas(layout)[fate] : pass.background);
      });
    }
  });
}

}  // namespace

void clean_ids_in_bands(const IdJob& job, const Context& context) {
  const auto state = context.scratch<BandIds>();
  const Layout layout = state.regions.parts.layout_for(context);
  const Grid grid = shaped(layout.grid_of(context.block.height));
  job.each_pass([&](const IdPass& pass) {
    const bool is_in_place = pass.from.plane.data == pass.to.plane.data;
    const IdSource source{pass.from, pass.is_object, pass.params.connectivity == 8, pass.fills,
                          is_in_place ? Integers{} : pass.to};
    const Sieve sieve = pass.fills ? Sieve::of_holes(pass.params) : Sieve::of_objects(pass.params);
    state.regions.weigh(source, sieve, layout, context,
                        pass.fills ? state.all_neighbours : nullptr);
    if (pass.fills) context.launch("surround", surround, grid, source, sieve, state, layout);
    context.launch("paint", paint_ids, grid, pass, sieve, state, layout);
  });
}

}  // namespace kernelscope::detail::clean
