// Labelling in bands of whole rows, a block to a band.
//
// A block joins its band's runs into parts (block_runs.cuh), and only the parts that touch across a
// seam meet in global memory. Bands follow each other in raster order, as the parts of each do, so
// a root's number is its place less the parts before it that were merged into others. No kernel
// has to rank them.
#pragma once

#include "gpu/components/run_blocks.cuh"
#include "gpu/label/foreground.cuh"
#include "gpu/runtime/call.hpp"

namespace kernelscope::detail::label {

using namespace components;

struct Bands {
  static constexpr int max_bands = 1024;  // of an image: each block sums their counts
  static constexpr int min_rows = 2;

  // Then so do all smaller images.
  static bool suit(Size image) {
    const int rows = RunBlocks::max_words / divide_up(image.width, bit_word_pixels);
    return rows >= min_rows && divide_up(image.height, rows) <= max_bands;
  }

  explicit Bands(Arena& arena)
      : otsu(arena),
        counts(arena.take<Counts>(std::size_t{1} * arena.images *
                                  std::min(arena.image.height, int{max_bands}))),
        words(arena.take<RunWord>(words_of(arena))),
        merged(arena.take<u32>(words_of(arena))),
        parts(arena.take<u16>(words_of(arena) * max_runs)),
        forest{arena.take<u32>(words_of(arena) * max_runs)},
        spill(arena.take<u32>(words_of(arena) * max_runs * RunBlocks::values_per_run)) {}

  [[nodiscard]] RunBlocks blocks(const Context& context) const;

  // The stages up to "join", which also empties the rows that `table` will need.
  void find_parts(const Job& job, const RunBlocks& blocks, const Context& context,
                  Rows table = {}) const;

  // The stage "write".
  void write_labels(const Job& job, const RunBlocks& blocks, const Context& context) const;

  struct alignas(16) Counts {
    u32 runs;
    u32 parts;
    u32 roots;
  };

  // A band's share of the last five starts at its first word, or `max_runs` times that.
  Otsu otsu;
  Counts* counts;
  RunWord* words;
  u32* merged;  // a bit for each part
  u16* parts;   // of each run
  Forest forest;
  u32* spill;

 private:
  static std::size_t words_of(const Arena& arena) {
    return arena.images * std::min<std::int64_t>(RunBlocks::words_in(arena.image),
                                                 std::int64_t{max_bands} * RunBlocks::max_words);
  }
};

// A block's band, as "init" left it. That kernel has finished before the next but one starts, so
// this may be made, and loaded, while "join" runs.
class JoinedBand : public RunBlock {
 public:
  __device__ JoinedBand(const Bands& bands, const RunBlocks& blocks)
      : RunBlock(blocks), bands_(bands), blocks_(blocks) {
    const Bands::Counts& counts = bands.counts[image * gridDim.y + blockIdx.y];
    runs.run_count = __ldcg(&counts.runs);
    part_count = __ldcg(&counts.parts);
    const auto* const from = reinterpret_cast<const uint2*>(bands.words + words_before);
#pragma unroll 4
    for (int index = thread_rank(); index < runs.word_count; index += block_threads()) {
      reinterpret_cast<uint2*>(runs.words)[index] = __ldcg(from + index);
    }
  }

  // Gives each run its part.
  __device__ void load_parts(u32* parts) const {
    const u16* const from = bands_.parts + words_before * max_runs;
#pragma unroll 4
    for (u32 run = thread_rank(); run < runs.run_count; run += block_threads()) {
      parts[run] = __ldcg(from + run);
    }
    __syncthreads();
  }

  // After "join". Returns the image's count of components, and fills in those before each band.
  __device__ u32 count_roots(u32* before_band) const {
    const Bands::Counts* const counts = bands_.counts + image * gridDim.y;
    u32 total = 0;
#pragma unroll 1
    for (u32 first = 0; first < gridDim.y; first += block_threads()) {
      const u32 band = first + thread_rank();
      const BlockSum sum = block_sum(band < gridDim.y ? counts[band].roots : 0);
      if (band < gridDim.y) before_band[band] = total + sum.before;
      total += sum.total;
      __syncthreads();
    }
    return total;
  }

  struct Root {
    u32 band;
    u32 place;  // among that band's roots
  };

  [[nodiscard]] __device__ Root root_of(u32 part) const {
    const u32 image_words = image * blocks_.size.height * static_cast<u32>(blocks_.columns);
    const u32 node = bands_.forest.read_root(words_before * max_runs + part);
    const u32 band = (node / max_runs - image_words) / blocks_.words;
    const u32 band_words = image_words + band * blocks_.words;
    const u32 root = node - band_words * max_runs;
    const u32* const merged = bands_.merged + band_words;
    u32 merged_before = __popc(merged[root / 32] & low_bits(static_cast<int>(root % 32)));
#pragma unroll 4
    for (u32 i = 0; i < root / 32; ++i) merged_before += __popc(merged[i]);
    return {band, root - merged_before};
  }

  // After "join". Calls visit(part, label) for the parts from `first` to `end`, and returns the
  // image's count of components.
  template <class Visit>
  __device__ u32 label_parts(u32 first, u32 end, Visit visit) const {
    // The first walks start before the sum, so that the two wait for the L2 cache together.
    u32* const before_band = dynamic_shared<u32>() + blocks_.shared_words();
    u32 part = first + thread_rank();
    if (thread_rank() < gridDim.y) prefetch_near(&bands_.counts[image * gridDim.y + thread_rank()]);
    Root root = part < end ? root_of(part) : Root{};
    const u32 total = count_roots(before_band);
    while (part < end) {
      visit(part, before_band[root.band] + root.place + 1);
      part += block_threads();
      if (part < end) root = root_of(part);
    }
    return total;
  }

  // With room for a count for each band, and the chosen shape.
  static Grid grid(const RunBlocks& blocks, const Context& context) {
    Grid grid = blocks.grid();
    grid.threads.y = context.block.height;
    grid.shared_bytes += grid.blocks.y * sizeof(u32);
    return shaped(grid);
  }

  u32 part_count;

 private:
  const Bands& bands_;
  const RunBlocks& blocks_;
};

}  // namespace kernelscope::detail::label
