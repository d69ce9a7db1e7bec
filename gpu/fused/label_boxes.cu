// The components' boxes straight from their runs, with no labels in between.
#include "gpu/boxes/patch.cuh"
#include "gpu/fused/fusion.hpp"
#include "gpu/label/bands.cuh"

namespace kernelscope::detail::fused {
namespace {

using boxes::Bounds;
using label::Bands;
using label::PlantedBand;
using label::RunBlocks;
using label::RunWord;
using PartBounds = boxes::BoundsTable<boxes::Layout::structure_of_arrays>;

constexpr u32 max_warps = 16;

// Of the parts from `first` on, as many as the table holds.
__device__ void bound_parts(const PlantedBand& band, const u32* of_run, u32 first,
                            const PartBounds& table) {
  for (u32 slot = thread_rank(); slot < table.slots; slot += block_threads()) table.clear(slot);
  __syncthreads();
  for (int index = thread_rank(); index - lane() < band.runs.word_count; index += block_threads()) {
    const RunWord word = index < band.runs.word_count ? band.runs.words[index] : RunWord{};
    const int2 at = band.corner_of(index);
    for (u32 rest = word.bits; any_lane(rest != 0);) {
      const int x = lowest_bit(rest);
      const u32 slot = rest != 0 ? of_run[word.run_at(x)] - first : table.slots;
      const u32 length = __popc(take_run(rest));
      Bounds bounds = Bounds::of(at.x + x, at.y, at.x + x + length - 1, at.y, length);
      if (boxes::merge_leading_id(lanes_where(slot < table.slots), slot, bounds)) {
        table.stretch(slot, bounds);
      }
    }
  }
  __syncthreads();
}

// Those of the images before this block's.
__device__ u32 rows_before(const Bands& bands, int image) {
  u32 roots = 0;
  for (u32 band = thread_rank(); band < image * gridDim.y; band += block_threads()) {
    roots += bands.counts[band].roots;
  }
  roots = block_sum(roots).total;
  __syncthreads();
  return roots;
}

// A component may have hundreds of parts in a band, which would queue on its row.
__device__ void stretch_row(const Rows& rows, u32 row, u32 label, int image, Bounds bounds) {
  const u32 same_row = __match_any_sync(__activemask(), row);
  if (__popc(same_row) > 1) bounds = boxes::merge_lanes(same_row, bounds);
  if (lane() != lowest_bit(same_row)) return;
  const Box part = bounds.box(label);
  Box& whole = rows.boxes[row];
  atomicMax(&whole.id, label);
  atomicMin(&whole.x0, part.x0);
  atomicMin(&whole.y0, part.y0);
  atomicMax(&whole.x1, part.x1);
  atomicMax(&whole.y1, part.y1);
  atomicAdd(&whole.area, part.area);
  if (rows.images != nullptr) atomicExch(&rows.images[row], image);
}

// A part that reaches no seam is a whole component. Any other stretches the row that "join"
// emptied.
__global__ void __launch_bounds__(RunBlocks::max_threads)
    box_band(Bands bands, RunBlocks blocks, Rows rows) {
  const PlantedBand band(bands, blocks);
  band.with_values([&](u32* of_run, u32* spare, u32 room) {
    band.load_parts(of_run);
    u32 first = 0;
    do {
      const PartBounds table{spare, min(room / Bounds::fields, band.part_count - first)};
      bound_parts(band, of_run, first, table);
      wait_for_previous_kernel();
      const u32 before = band.image > 0 ? rows_before(bands, band.image) : 0;
      const u32 count = band.label_parts(first, first + table.slots, [&](u32 part, u32 label) {
        const u32 row = before + label - 1;
        if (row >= rows.capacity) return;
        const Bounds bounds = table.read(part - first);
        const Box box = bounds.box(label);
        if (box.y0 <= band.top || box.y1 >= band.top + blocks.band_rows - 1) {
          return stretch_row(rows, row, label, band.image, bounds);
        }
        rows.boxes[row] = box;
        if (rows.images != nullptr) rows.images[row] = band.image;
      });
      if (band.image == blocks.images - 1 && blockIdx.y == 0 && thread_rank() == 0) {
        *rows.count = before + count;
      }
      __syncthreads();
      first += table.slots;
    } while (first < band.part_count);
  });
}

struct BandsAndSummaries {
  explicit BandsAndSummaries(Arena& arena)
      : summaries(arena.take<LabelSummary>(arena.images)), bands(arena) {}

  LabelSummary* summaries;
  Bands bands;
};

void run_label_and_boxes(const Call& call, const Context& context) {
  const auto [summaries, bands] = context.scratch<BandsAndSummaries>();
  const label::Job job =
      label::job_of({call.input, {}, {}, *call.partner, reinterpret_cast<u32*>(summaries)});
  const RunBlocks blocks = bands.blocks(context);
  bands.find_parts(job, blocks, context, call.rows);
  Grid grid = PlantedBand::grid(blocks, context);
  grid.threads.y = std::min(blocks.grid().threads.y, max_warps);
  context.launch("boxes", box_band, grid, bands, blocks, call.rows);
}

// Every block sums the counts of all the bands before it.
bool suits_bands(const Values& label, Size max_size, int batch) {
  constexpr std::int64_t most_bands = 4096;
  return label.input() != Kind::ids && Bands::suit(max_size) &&
         batch * (RunBlocks::words_in(max_size) / RunBlocks::max_words + 1) <= most_bands;
}

}  // namespace

const Fusion& label_and_boxes() {
  static const Fusion fusion{
      Operation::label,
      Operation::boxes,
      suits_bands,
      {find_version(Operation::boxes, "tuned"), run_label_and_boxes, reserve<BandsAndSummaries>}};
  return fusion;
}

}  // namespace kernelscope::detail::fused
