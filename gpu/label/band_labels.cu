// The kernels that label an image in bands.
#include "gpu/label/band_labels.cuh"

#include "gpu/bands/seams.cuh"
#include "gpu/bands/write_values.cuh"

namespace kernelscope::detail::label {
namespace {

using bands::each_below;
using bands::seam_threads;

template <class Source>
__global__ void __launch_bounds__(bands::max_threads)
    init_band(Job job, BandLabels<Source> state, Layout layout) {
  bands::Band<typename Source::Word> band(layout);
  u32* const merged = state.merged + band.words_before;
  wait_and_admit_next_kernel();
  if (thread_rank() < 2) {
    prefetch(thread_rank() == 0 ? &state.parts.counts_of(layout, band.image, band.index).roots
                                : merged);
  }
  const auto source = source_of<Source>(job, threshold_of(job, band.image));
  source.load(band);
  join_band(band, source, state.parts.spill(), [&](const bands::LocalForest& joined, u32* spare) {
    const u32 parts = state.parts.store(band, joined, spare, [](u32, u32) { return false; });
    each_below(min(bands::whole_sectors<u32>(divide_up(parts, 32)), band.word_count),
               [&](u32 i) { merged[i] = 0; });
  });
}

// While parts are still being merged, their count is at least that of the rows. The ids are
// right for a batch's first image.
__device__ void empty_rows(const Rows& table, const bands::BandCounts* counts) {
  const u32 band_count = gridDim.x * gridDim.y;
  u32 roots = 0;
#pragma unroll 4
  for (u32 band = lane(); band < band_count; band += warp_size) {
    roots += load_relaxed(&counts[band].roots);
  }
  const u32 rows = min(lanes_sum(all_lanes, roots), table.capacity);
  for (u32 row = (blockIdx.x * gridDim.y + blockIdx.y) * seam_threads + threadIdx.x; row < rows;
       row += band_count * seam_threads) {
    table.boxes[row] = {row + 1, INT_MAX, INT_MAX};
  }
}

// With a table, each band has one more block, which empties rows.
template <class Source>
__global__ void __launch_bounds__(seam_threads)
    join_bands(Source source, BandLabels<Source> state, Layout layout, Rows table) {
  if (table.boxes != nullptr && blockIdx.z == gridDim.z - 1) {
    wait_and_admit_next_kernel();
    return empty_rows(table, state.parts.counts);
  }
  join_seams(source, state.parts, layout, [&](u32 node) {
    constexpr u32 most_runs = Source::Word::most_runs;
    const u32 image = layout.own_image();
    const u32 band = node / most_runs / layout.by_band_words;
    const u32 first_word = band * layout.band_words;
    const u32 part = node - first_word * most_runs;
    atomicOr(&state.merged[image * layout.image_words + first_word + part / 32], 1U << part % 32);
    atomicSub(&state.parts.counts_of(layout, image, band).roots, 1);
  });
}

// A block an image.
template <class Source>
__global__ void __launch_bounds__(bands::max_threads)
    sum_many_bands(BandLabels<Source> state, Layout layout) {
  state.sum_roots(layout, block_column(),
                  state.roots_before + block_column() * (layout.blocks_per_image + 1));
}

template <class Source>
__global__ void __launch_bounds__(bands::max_threads)
    write_band(Job job, BandLabels<Source> state, Layout layout) {
  const bands::StoredBand band(state.parts, layout);
  band.with_parts([&](const u16* part_of, u32* labels, u32 /*room*/) {
    wait_for_previous_kernel();
    const u32 count = state.label_parts(band, 0, band.part_count,
                                        [&](u32 part, u32 label) { labels[part] = label; });
    if (band.index == 0 && thread_rank() == 0) {
      job.summary[band.image] = {count, threshold_of(job, band.image)};
    }
    __syncthreads();
    write_values(band, job.labels, [&](u32 run) { return labels[part_of[run]]; });
  });
}

}  // namespace

template <class Source>
void BandLabels<Source>::find_parts(const Job& job, const Layout& layout, const Context& context,
                                    Rows table) const {
  choose_threshold(job, otsu, context);
  context.launch("init", init_band<Source>,
                 moving(layout.grid(bands::init_warps), std::max(job.ids.bytes, 1)), job, *this,
                 layout);
  Grid seams = seam_grid(layout);
  seams.blocks.z += table.boxes != nullptr ? 1 : 0;
  context.launch("join", join_bands<Source>, seams, source_of<Source>(job), *this, layout, table);
  if (layout.blocks_per_image <= few_bands) return;
  context.launch("join", sum_many_bands<Source>,
                 {.blocks = dim3(context.images), .threads = dim3(bands::max_threads)}, *this,
                 layout);
}

template <class Source>
void BandLabels<Source>::write_labels(const Job& job, const Layout& layout,
                                      const Context& context) const {
  context.launch("write", write_band<Source>,
                 moving(shaped(grid_of(layout, context.block.height)), sizeof(u32)), job, *this,
                 layout);
}

template struct BandLabels<MaskSource>;
template struct BandLabels<IdSource>;

}  // namespace kernelscope::detail::label
