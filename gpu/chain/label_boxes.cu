// The components' boxes straight from their runs, with no labels in between.
#include "gpu/chain/fusion.hpp"
#include "gpu/label/band_labels.cuh"
#include "gpu/tables/bounds.cuh"

namespace kernelscope::detail::chain {
namespace {

using bands::Layout;
using bands::MaskWord;
using Bands = label::BandLabels<bands::MaskSource>;
using StoredMask = bands::StoredBand<MaskWord>;
using tables::Bounds;
using PartBounds = tables::BoundsTable<tables::Layout::structure_of_arrays>;

constexpr u32 max_warps = 18;  // so that a multiprocessor has the registers for two blocks

// The whole warp calls it, with a word for each lane. Its lanes would queue on a large part, so
// they first merge that of the fullest word.
template <class Stretch>
__device__ void bound_word(MaskWord word, int2 corner, const u16* of_run, Stretch stretch) {
  const auto bounds_of = [corner](u32 bits) {
    return Bounds::of(corner.x + lowest_bit(bits), corner.y, corner.x + highest_bit(bits), corner.y,
                      __popc(bits));
  };
  const u16* part = of_run + (word.bits != 0 ? word.run_at(lowest_bit(word.bits)) : 0);
  const u16 large = lanes_max(all_lanes, word.bits != 0 ? __popc(word.bits) << 16 | *part : 0);
  u32 in_large = 0;
  for (u32 rest = word.bits; rest != 0; ++part) {
    const u32 run = take_run(rest);
    if (*part == large) {
      in_large |= run;
    } else {
      stretch(*part, bounds_of(run));
    }
  }
  const Bounds all = tables::merge_lanes(all_lanes, in_large != 0 ? bounds_of(in_large) : Bounds{});
  if (lane() == 0 && all.area() != 0) stretch(large, all);
}

// Of the parts from `first` on, as many as the table holds.
__device__ void bound_parts(const StoredMask& band, const u16* of_run, u32 first,
                            const PartBounds& table) {
  for (u32 slot = thread_rank(); slot < table.slots; slot += block_threads()) table.clear(slot);
  __syncthreads();
  const int count = band.word_count;
  for (int index = thread_rank(); index - lane() < count; index += block_threads()) {
    bound_word(band.word_or_empty(index), band.corner_of(index), of_run,
               [&](u32 part, const Bounds& bounds) {
                 if (part - first < table.slots) table.stretch(part - first, bounds);
               });
  }
  __syncthreads();
}

// Those of the images before this block's.
__device__ u32 rows_before(const Bands& state, int image) {
  u32 roots = 0;
  for (u32 band = thread_rank(); band < image * gridDim.y; band += block_threads()) {
    roots += state.parts.counts[band].roots;
  }
  roots = block_sum(roots).total;
  __syncthreads();
  return roots;
}

// A component may have hundreds of parts in a band, which would queue on its row. The largest tend
// to start first, so the lanes merge the least row.
__device__ void stretch_row(const Rows& rows, u32 row, u32 label, int image, Bounds bounds) {
  const u32 active = __activemask();
  const bool is_least = ~row == lanes_max(active, ~row);
  const Bounds merged = tables::merge_lanes(active, is_least ? bounds : Bounds{});
  const int leader = lowest_bit(__ballot_sync(active, static_cast<int>(is_least)));
  if (is_least && lane() != leader) return;
  if (is_least) bounds = merged;
  const Box part = bounds.box(label);
  Box& whole = rows.boxes[row];
  atomicMin(&whole.x0, part.x0);
  atomicMin(&whole.y0, part.y0);
  atomicMax(&whole.x1, part.x1);
  atomicMax(&whole.y1, part.y1);
  atomicAdd(&whole.area, part.area);
  if (rows.images != nullptr) atomicExch(&rows.images[row], image);
  if (label != row + 1) atomicExch(&whole.id, label);
}

// A part that reaches no seam is a whole component. Any other stretches the row that "join"
// emptied.
__global__ void __launch_bounds__(threads_in(max_warps), resident_threads / 1024)
    box_band(Bands state, Layout layout, Rows rows) {
  const StoredMask band(state.parts, layout);
  const int top = band.corner_of(0).y;
  const int bottom = band.corner_of(band.word_count - 1).y;
  band.with_parts([&](const u16* of_run, u32* spare, u32 room) {
    u32 first = 0;
    do {
      const PartBounds table{spare, min(room / Bounds::fields, band.part_count - first)};
      bound_parts(band, of_run, first, table);
      wait_for_previous_kernel();
      const u32 before = band.image > 0 ? rows_before(state, band.image) : 0;
      const u32 count =
          state.label_parts(band, first, first + table.slots, [&](u32 part, u32 label) {
            const u32 row = before + label - 1;
            if (row >= rows.capacity) return;
            const Bounds bounds = table.read(part - first);
            const Box box = bounds.box(label);
            if (box.y0 <= top || box.y1 >= bottom) {
              return stretch_row(rows, row, label, band.image, bounds);
            }
            rows.boxes[row] = box;
            if (rows.images != nullptr) rows.images[row] = band.image;
          });
      if (band.image == layout.images - 1 && band.index == 0 && thread_rank() == 0) {
        *rows.count = before + count;
      }
      __syncthreads();
      first += table.slots;
    } while (first < band.part_count);
  });
}

struct Scratch {
  explicit Scratch(Arena& arena)
      : summaries(arena.take<LabelSummary>(arena.images)), state(arena) {}

  LabelSummary* summaries;
  Bands state;
};

void run_label_and_boxes(const Call& call, const Context& context) {
  const auto [summaries, state] = context.scratch<Scratch>();
  const label::Job job =
      label::Job::of({call.input, {}, {}, *call.partner, reinterpret_cast<u32*>(summaries)});
  const Layout layout = Bands::layout_for(context);
  state.find_parts(job, layout, context, call.rows);
  const int warps = std::min(layout.grid().threads.y, max_warps);
  context.launch("boxes", box_band, Bands::grid_of(layout, warps), state, layout, call.rows);
}

// Every block sums the counts of all the bands before it, so a batch must not have too many.
bool suits_bands(const Values& label, Size max_size, int batch) {
  constexpr std::int64_t most_bands = 4096;
  return label.input() != Kind::ids &&
         batch * (bands::words_in(max_size) / MaskWord::most_words + 1) <= most_bands;
}

}  // namespace

const Fusion& label_and_boxes() {
  static const Fusion fusion{
      Operation::label,
      Operation::boxes,
      suits_bands,
      {find_version(Operation::boxes, "tuned"), run_label_and_boxes, reserve<Scratch>}};
  return fusion;
}

}  // namespace kernelscope::detail::chain
