#include "gpu/clean/band_sieve.cuh"

namespace kernelscope::detail::clean {
namespace {

constexpr int part_warps = 8;

template <class Source>
__global__ void __launch_bounds__(bands::max_threads, 1)
    init_band(Source source, Sieve sieve, BandSieve<Source> state, Layout layout, u32* notes) {
  Band<typename Source::Word> band(layout);
  wait_and_admit_next_kernel();
  if (thread_rank() == 0) {
    prefetch(&state.parts.counts_of(layout, band.image, band.index));
    if (band.index == 0) state.largest[band.image] = 0;
  }
  source.load(band);
  join_band(band, source, state.parts.spill(), [&](const LocalForest& joined, u32* spare) {
    weigh_parts(band, source, joined, sieve, spare);
    u32* const areas = state.all_areas + band.runs_before();
    // The anchor stands for one fate. Where the border's is to be dropped, a large part must wait.
    const bool anchors_large = sieve.at_border != AtBorder::dropped && !sieve.only_largest;
    const auto is_decided = [&](u32 root, u32 part) {
      const u32 area = spare[root];
      if (sieve.needs_areas()) areas[part] = area;
      return area >= on_border || (anchors_large && area > sieve.most_dropped);
    };
    const u32 parts = state.parts.store(band, joined, spare, is_decided);
    if (const u32 i = parts + thread_rank(); i < bands::whole_sectors<u32>(parts)) areas[i] = 0;
    each_below(notes != nullptr ? bands::whole_sectors<u32>(parts) : 0,
               [&](u32 part) { notes[band.runs_before() + part] = ~0U; });
  });
}

template <class Source>
__global__ void __launch_bounds__(bands::seam_threads)
    join_bands(Source source, bands::Parts<typename Source::Word> parts, Layout layout) {
  join_seams(source, parts, layout, [](u32 /*merged*/) {});
}

// Calls visit(node, root) for each part of this block's band.
template <class Word, class Visit>
__device__ void each_part(const bands::Parts<Word>& parts, const Layout& layout, Visit visit) {
  const int image = layout.own_image();
  const u32 count = __ldcg(&parts.counts_of(layout, image, layout.own_block()).parts);
  const u32 first = layout.own_block() * u32{Word::most_runs} * layout.band_words;
  wait_and_admit_next_kernel();
  each_below(count, [&](u32 part) {
    visit(first + part, parts.forest(layout, image).read_root(first + part));
  });
}

template <class Source>
__global__ void __launch_bounds__(threads_in(part_warps))
    count(BandSieve<Source> state, Layout layout) {
  u32* const areas = state.areas(layout);
  each_part(state.parts, layout, [&](u32 node, u32 root) {
    if (root != node && root != anchor) atomicAdd(&areas[root], areas[node]);
  });
}

template <class Source>
__global__ void __launch_bounds__(threads_in(part_warps))
    choose_largest(BandSieve<Source> state, Layout layout) {
  u64 best = 0;
  each_part(state.parts, layout, [&](u32 node, u32 root) {
    if (root == node) best = max(best, rank_of(state.areas(layout)[node], node));
  });
  // Few can win, and a look is cheaper than a place in the queue.
  u64* const largest = state.largest + layout.own_image();
  const bool leads = best >> 32 == lanes_max(all_lanes, best >> 32);
  if (leads && best > *static_cast<volatile u64*>(largest)) atomicMax(largest, best);
}

int bytes_read(const MaskSource& /*source*/) { return 1; }
int bytes_read(const IdSource& source) { return source.ids.bytes + source.copy.bytes; }

}  // namespace

template <class Source>
void BandSieve<Source>::weigh(const Source& source, Sieve sieve, const Layout& layout,
                              const Context& context, u32* notes) const {
  context.launch("init", init_band<Source>,
                 moving(layout.grid(bands::init_warps), bytes_read(source)), source, sieve, *this,
                 layout, notes);
  context.launch("join", join_bands<Source>, seam_grid(layout), source, parts, layout);
  const Grid each_band = with_shared(layout.grid_of(part_warps), 0);
  if (sieve.needs_areas()) context.launch("count", count<Source>, each_band, *this, layout);
  if (sieve.only_largest)
    context.launch("choose", choose_largest<Source>, each_band, *this, layout);
}

template struct BandSieve<MaskSource>;
template struct BandSieve<IdSource>;

}  // namespace kernelscope::detail::clean
