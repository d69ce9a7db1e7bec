// Clean on the CPU, by runs of bits.
//
// Union-find joins runs, as in label, and ties those on the border to one anchor. An area is a sum
// of runs' lengths, and a run is kept or dropped whole, so no label is ever written. It gains least
// on noise, where a run is a pixel or two.
#include "gpu/clean/id_job.hpp"
#include "gpu/components/cpu_runs.hpp"

namespace kernelscope::detail::clean {
namespace {

using namespace detail::cpu;

struct Scratch {
  explicit Scratch(Arena& arena)
      : between(arena.take_plane<u8>()),
        forest(arena),
        areas(forest.take_for_nodes(arena)),
        best_in_share(arena.take<u64>(max_shares)) {}

  Plane<u8> between;
  RunForest forest;
  u32* areas;  // of each run, and then of each root's component
  u64* best_in_share;
};

void anchor_border_runs(const Pass& pass, const RunForest& forest, Share share, int y) {
  const auto [before, last] = forest.runs_of(y);
  if (y == 0 || y == pass.from.height - 1) {
    for (u32 run = before + 1; run <= last; ++run) forest.anchor_run(share, run);
    return;
  }
  if (pass.takes(0, y)) forest.anchor_run(share, before + 1);
  if (pass.takes(pass.from.width - 1, y)) forest.anchor_run(share, last);
}

void measure_runs(const Scratch& scratch, int y) {
  const u64* bits = scratch.forest.bits.row(y);
  u32* area = scratch.areas + scratch.forest.runs_of(y).before;
  int start = -1;
  // The word of zeros after the row ends its last run.
  each_bit(
      scratch.forest.bits.words() + 1, [=](int i) { return bits[i] ^ moved_right(bits, i); },
      [&](int x) {
        if (start >= 0) *++area = x - start;
        start = start < 0 ? x : -1;
      });
}

// A root is its component's first run, so it is in this share or in one above.
void add_up_areas(const Scratch& scratch, Share share) {
  const auto [before, last] = scratch.forest.runs_of(share);
  const u32* roots = scratch.forest.parents();
  for (u32 run = before + 1; run <= last; ++run) {
    if (roots[run] > before && roots[run] != run) scratch.areas[roots[run]] += scratch.areas[run];
  }
  wait_for_team();

  u32 root = RunForest::anchor;
  u32 area = 0;
  const auto hand_over = [&] {
    if (root != RunForest::anchor) std::atomic_ref(scratch.areas[root]) += area;
  };
  for (u32 run = before + 1; run <= last; ++run) {
    if (roots[run] > before || roots[run] == RunForest::anchor) continue;
    if (roots[run] != root) {
      hand_over();
      root = roots[run];
      area = 0;
    }
    area += scratch.areas[run];
  }
  hand_over();
  wait_for_team();
}

u64 rank_of_largest(const Scratch& scratch, Share share) {
  const auto [before, last] = scratch.forest.runs_of(share);
  u64 best = 0;
  for (u32 run = before + 1; run <= last; ++run) {
    if (scratch.forest.parents()[run] == run)
      best = std::max(best, rank_of(scratch.areas[run], run));
  }
  scratch.best_in_share[share.index] = best;
  wait_for_team();
  return *std::max_element(scratch.best_in_share, scratch.best_in_share + share.count);
}

void run_share(auto simd, const Pass& pass, const Scratch& scratch, Share share) {
  const RunForest& forest = scratch.forest;
  const bool has_areas = pass.needs_areas();
  for (int y = share.top; y < share.bottom; ++y) {
    forest.bits.set_row(simd, y, pass.from.row(y), 0, pass.of_background);
    forest.add_row(share, y, pass.diagonals);
    if (pass.at_border != AtBorder::by_area) anchor_border_runs(pass, forest, share, y);
    if (has_areas) measure_runs(scratch, y);
  }
  forest.finish(share, pass.diagonals);
  if (has_areas) add_up_areas(scratch, share);
  const u64 largest = pass.only_largest ? rank_of_largest(scratch, share) : 0;

  const auto keeps = [&](u32 root) {
    if (root == RunForest::anchor) return pass.at_border == AtBorder::kept;
    const u32 area = has_areas ? scratch.areas[root] : 1;
    return area > pass.most_dropped && rank_of(area, root) >= largest;
  };
  const u64 flip = pass.of_background ? ~0ULL : 0;
  for (int y = share.top; y < share.bottom; ++y) {
    forest.paint_row(pass.to, y, keeps, [=](int /*word*/, u64 kept) { return kept ^ flip; });
  }
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<Scratch>();
  job.each_pass(scratch.between, [&](const Pass& pass) {
    in_shares(context.image,
              [&](Share share, auto simd) { run_share(simd, pass, scratch, share); });
  });
}

}  // namespace

Rung cpu() {
  return {{.memory = Memory::host,
           .summary = "Threads join runs of bits, add up their lengths, and keep whole runs."},
          run,
          reserve<Scratch>,
          clean_ids_on_cpu};
}

}  // namespace kernelscope::detail::clean
