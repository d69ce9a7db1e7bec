// Clean, tuned: label's runs of bits (docs/labelling.md), and no count for a component whose fate
// is known.
//
// init      joins a band's runs into parts in shared memory, and adds up each part's area.
// join      unites the parts across the seams.
// count     adds the parts' areas at their roots (band_sieve.cuh).
// choose    finds the largest.
// surround  finds the id around each hole, where the input is ids (band_ids.cu).
// paint     keeps or drops each run whole, and turns the bits into bytes.
//
// No label is written, and a small mask takes one launch. It is slowest on noise, where a run is a
// pixel or two, and when only the largest is kept, as every area must then be counted.
#include "gpu/bands/whole_images.cuh"
#include "gpu/clean/band_ids.cuh"
#include "gpu/device/paint_bits.cuh"

namespace kernelscope::detail::clean {
namespace {

using bands::MaskWord;
using bands::word_pixels;

// A thread writes the 16 aligned bytes that start in one half of a word. Where a row starts before
// its first such boundary, that row's first thread writes the bytes before it too.
template <class Keeps>
__device__ void paint_share(const Band<MaskWord>& band, const Pass& pass, Keeps keeps) {
  constexpr u32 sixteen = 0xffff;
  const Plane<u8> output = pass.to.image(band.image);
  const auto store = [&](u32 kept, u8* to, int room) {
    store_pixels(as_words(bits_to_bytes(pass.of_background ? ~kept : kept)), to, room);
  };
  const int half = thread_rank() % 2;
#pragma unroll 1
  for (int index = band.share_start + thread_rank() / 2; index < band.share_end;
       index += block_threads() / 2) {
    const auto [x, y] = band.corner_of(index);
    u8* const to = &output(x, y);
    const int room = min(output.width - x, (band.share_end - index) * word_pixels);
    const int first = half * vector_bytes + (-misalignment(to) & (vector_bytes - 1));
    const MaskWord word = band.words[index];
    u32 kept = word.pixels_where(keeps, sixteen << first) >> first;
    if (const int rest = word_pixels - first; rest < vector_bytes && room > word_pixels) {
      kept |= band.words[index + 1].pixels_where(keeps, sixteen >> rest) << rest;
    }
    store(kept, to + first, room - first);
    if (half == 0 && first > 0 && (x == 0 || index == band.share_start))
      store(word.pixels_where(keeps, sixteen), to, min(first, room));
  }
}

__host__ __device__ MaskSource source_of(const Pass& pass) {
  return {pass.from, 0, pass.of_background, pass.diagonals};
}

__global__ void __launch_bounds__(bands::max_threads)
    clean_whole(Pass pass, Layout layout, bands::Spill spill) {
  Band<MaskWord> whole(layout);
  wait_for_previous_kernel();
  source_of(pass).load(whole);
  sift_whole(whole, source_of(pass), pass, spill,
             [&](auto keeps) { paint_share(whole, pass, keeps); });
}

__global__ void __launch_bounds__(bands::max_threads)
    paint(Pass pass, BandSieve<MaskSource> state, Layout layout) {
  const bands::StoredBand band(state.parts, layout);
  band.with_parts([&](const u16* part_of, u32* is_kept, u32 /*room*/) {
    wait_for_previous_kernel();
    each_below(band.part_count, [&](u32 part) {
      is_kept[part] = state.keeps(pass, layout, band.root_of(part)) ? 1 : 0;
    });
    __syncthreads();
    paint_share(band, pass, [&](u32 run) { return is_kept[part_of[run]] != 0; });
  });
}

template <class State>
struct Scratch {
  explicit Scratch(Arena& arena) : between(arena.take_plane<u8>()), state(arena) {}

  Plane<u8> between;
  State state;
};
using WholeScratch = Scratch<bands::WholeImages<MaskWord>>;
using BandScratch = Scratch<BandSieve<MaskSource>>;

void run(const Job& job, const Context& context) {
  if (bands::WholeImages<MaskWord>::can_take(context.image)) {
    const auto scratch = context.scratch<WholeScratch>();
    return job.each_pass(scratch.between, [&](const Pass& pass) {
      scratch.state.launch(context, clean_whole, 2, pass);
    });
  }
  const auto scratch = context.scratch<BandScratch>();
  const Layout layout = scratch.state.parts.layout_for(context);
  job.each_pass(scratch.between, [&](const Pass& pass) {
    scratch.state.weigh(source_of(pass), pass, layout, context);
    context.launch("paint", paint, moving(shaped(layout.grid_of(context.block.height)), 1), pass,
                   scratch.state, layout);
  });
}

}  // namespace

Rung tuned() {
  return {{.summary = "Joins runs of bits, and ties whatever is decided already to one anchor.",
           .stages = {"whole image", "init", "join", "count", "choose", "surround", "paint"},
           .blocks = stacked_warps(16, 16),
           .drawback = "A small image gives it few warps, and noise has runs of a pixel or two."},
          run,
          reserve_largest<WholeScratch, BandScratch>,
          clean_ids_in_bands,
          reserve<BandIds>};
}

}  // namespace kernelscope::detail::clean
