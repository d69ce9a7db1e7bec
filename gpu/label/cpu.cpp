// Label on the CPU, by runs of bits.
//
// Thresholding makes one bit of each pixel, so an empty or full stretch of 64 costs one test.
// Union-find joins runs, not pixels. A component's root is its first run, so counting roots in
// order gives the raster numbering, and each label is written once. Every step is shared among
// the threads. It gains least on noise, where a run is a pixel or two.
#include "gpu/label/cpu_id_runs.hpp"
#include "gpu/levels/cpu_otsu.hpp"

namespace kernelscope::detail::label {
namespace {

using namespace detail::cpu;

struct Scratch {
  explicit Scratch(Arena& arena)
      : forest(arena, false),
        changes(arena),
        numbers(forest.take_for_nodes(arena)),
        roots_in_share(arena.take<u32>(max_shares)),
        otsu(arena) {}

  RunForest forest;
  ShareRows<u8, 1> changes;
  u32* numbers;  // of each run that is a root
  u32* roots_in_share;
  levels::ShareOtsu<u8> otsu;
};

// Replaces the parent of each of the share's runs with its label. Returns the share's last number.
u32 number_components(const Scratch& scratch, Share share) {
  const auto [before, last] = scratch.forest.runs_of(share);
  u32* parents = scratch.forest.parents();
  u32 roots = 0;
  for (u32 run = before + 1; run <= last; ++run) roots += parents[run] == run ? 1 : 0;
  scratch.roots_in_share[share.index] = roots;
  if (share.index == 0) scratch.numbers[RunForest::anchor] = 0;
  wait_for_team();

  u32 number = std::accumulate(scratch.roots_in_share, scratch.roots_in_share + share.index, 0U);
  for (u32 run = before + 1; run <= last; ++run) {
    number += parents[run] == run ? 1 : 0;
    scratch.numbers[run] = number;
  }
  wait_for_team();

  for (u32 run = before + 1; run <= last; ++run) parents[run] = scratch.numbers[parents[run]];
  return number;
}

// Writes 64 labels. `labels` begins with that of the last run to start before them.
void paint_word(Portable /*simd*/, u64 bits, u64 starts, const u32* labels, u32* to) {
  for (int x = 0; x < 64; ++x) {
    labels += starts >> x & 1;
    to[x] = (bits >> x & 1) != 0 ? *labels : 0;
  }
}

#ifdef KERNELSCOPE_AVX2
// For the starts among eight pixels, how many lie at or before each.
constexpr auto starts_so_far = [] {
  std::array<std::array<u8, 8>, 256> table{};
  for (u32 starts = 0; starts < 256; ++starts) {
    for (u32 x = 0; x < 8; ++x) table[starts][x] = std::popcount(starts & ((2U << x) - 1));
  }
  return table;
}();

// Eight pixels meet at most five runs, whose labels lie side by side: one permutation places them.
KERNELSCOPE_AVX2 void paint_word(Avx2 /*simd*/, u64 bits, u64 starts, const u32* labels, u32* to) {
  const __m256i to_sign = _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24);
  for (int x = 0; x < 64; x += 8, bits >>= 8, starts >>= 8) {
    const __m256i run = _mm256_cvtepu8_epi32(_mm_loadu_si64(&starts_so_far[starts & 255]));
    const __m256i set = _mm256_srai_epi32(
        _mm256_sllv_epi32(_mm256_set1_epi32(static_cast<int>(bits)), to_sign), 31);
    store(to + x, _mm256_and_si256(_mm256_permutevar8x32_epi32(load(labels), run), set));
    labels += std::popcount(starts & 255);
  }
}
#endif

void paint_row(auto simd, const RunForest& forest, Plane<u32> output, int y) {
  const u64* bits = forest.bits.row(y);
  const u32* labels = forest.parents() + forest.runs_of(y).before;
  write_in_pieces<64>(output.row(y), output.width, [&](int x, u32* to) {
    const u64 word = bits[x / 64];
    const u64 starts = run_starts(bits, x / 64);
    if (word == 0) {
      vector_for(0, 64, [=](int i) { to[i] = 0; });
    } else {
      paint_word(simd, word, starts, labels, to);
    }
    labels += std::popcount(starts);
  });
}

template <class Id>
void label_ids(const Job& job, const Scratch& scratch, Plane<const Id> ids) {
  in_shares(ids.size(), [&](Share share, auto simd) {
    const ShareOfIds<Id> own{job, scratch.forest, ids, share};
    own.join(simd, scratch.changes(share));
    const u32 count = number_components(scratch, share);
    if (share.index == share.count - 1) *job.summary = {count, 0};
    own.paint();
  });
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<Scratch>();
  if (job.from_ids()) return job.ids.typed([&](auto ids) { label_ids(job, scratch, ids); });
  const RunForest& forest = scratch.forest;
  const bool diagonals = job.params.connectivity == 8;
  in_shares(context.image, [&](Share share, auto simd) {
    const int threshold =
        job.params.otsu ? scratch.otsu.level(job.gray, share) : job.params.threshold;
    for (int y = share.top; y < share.bottom; ++y) {
      forest.bits.set_row(simd, y, job.gray.row(y), threshold, job.params.invert);
      forest.add_row(share, y, diagonals);
    }
    forest.finish(share, diagonals);
    const u32 count = number_components(scratch, share);
    if (share.index == share.count - 1) *job.summary = {count, threshold};
    for (int y = share.top; y < share.bottom; ++y) paint_row(simd, forest, job.labels, y);
  });
}

}  // namespace

Rung cpu() {
  return {{.memory = Memory::host,
           .summary = "Threads join runs of bits in their own rows, then across the seams."},
          run,
          reserve<Scratch>};
}

}  // namespace kernelscope::detail::label
