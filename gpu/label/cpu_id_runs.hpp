// Runs of one id in a RunForest, whose bits then mark where each starts. The background has runs
// too, which are tied to the anchor.
#pragma once

#include "gpu/components/cpu_runs.hpp"
#include "gpu/label/job.hpp"

namespace kernelscope::detail::label {

template <class Id>
struct ShareOfIds {
  const Job& job;
  const cpu::RunForest& forest;
  Plane<const Id> ids;
  cpu::Share share;

  // `changes` has room for a row.
  void join(auto simd, u8* changes) const {
    const auto contacts = [this](int y, auto visit) { each_contact(y, visit); };
    for (int y = share.top; y < share.bottom; ++y) {
      const Id* row = ids.row(y);
      changes[0] = 1;
      cpu::vector_for(1, ids.width, [=](int x) { changes[x] = row[x] != row[x - 1] ? 1 : 0; });
      forest.bits.set_row(simd, y, changes, 0);
      u32 runs = 0;
      for (int i = 0; i < forest.bits.words(); ++i) runs += std::popcount(forest.bits.row(y)[i]);
      forest.add_runs(share, y, runs, contacts);
      u32 run = forest.runs_of(y).before;
      each_start(y, [&](int x) {
        if (++run; !job.is_object(row[x])) forest.anchor_run(share, run);
      });
    }
    forest.finish_runs(share, contacts);
  }

  // Once each run's parent is its label.
  void paint() const {
    for (int y = share.top; y < share.bottom; ++y) {
      const u32* label = forest.parents() + forest.runs_of(y).before;
      int first = 0;
      const auto end_run = [&, to = job.labels.row(y)](int end) {
        std::fill(to + std::exchange(first, end), to + end, *++label);
      };
      each_start(y, [&](int x) {
        if (x > 0) end_run(x);
      });
      end_run(ids.width);
    }
  }

 private:
  void each_start(int y, auto visit) const {
    cpu::each_bit(forest.bits.words(), [&](int i) { return forest.bits.row(y)[i]; }, visit);
  }

  // Two runs first meet where either starts. They meet only at a corner where both rows change.
  void each_contact(int y, auto visit) const {
    const u64* upper_starts = forest.bits.row(y - 1);
    const u64* lower_starts = forest.bits.row(y);
    const Id* upper = ids.row(y - 1);
    const Id* lower = ids.row(y);
    u32 upper_run = forest.runs_of(y - 1).before;
    u32 lower_run = forest.runs_of(y).before;
    const auto joins = [&](Id a, Id b) { return a == b && job.is_object(a); };
    cpu::each_bit(
        forest.bits.words(), [&](int i) { return upper_starts[i] | lower_starts[i]; },
        [&](int x) {
          const u32 upper_changes = upper_starts[x / 64] >> x % 64 & 1;
          const u32 lower_changes = lower_starts[x / 64] >> x % 64 & 1;
          upper_run += upper_changes;
          lower_run += lower_changes;
          if (joins(upper[x], lower[x])) visit(upper_run, lower_run);
          if ((upper_changes & lower_changes) == 0 || x == 0 || job.params.connectivity == 4)
            return;
          if (joins(upper[x - 1], lower[x])) visit(upper_run - 1, lower_run);
          if (joins(upper[x], lower[x - 1])) visit(upper_run, lower_run - 1);
        });
  }
};

}  // namespace kernelscope::detail::label
