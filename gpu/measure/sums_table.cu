#include "gpu/measure/sums_table.cuh"

namespace kernelscope::detail::measure {
namespace {

// A warp moves its lanes' sums together, so that neighbouring lanes take neighbouring words.
__global__ void __launch_bounds__(threads_in(tables::most_drain_warps), 4)
    collect_rows(SumsTable table, Job job) {
  table.ids.drain(job, [&](u32 own_row, u32 own_slot) {
    if (!any_lane(own_slot != tables::no_slot)) return;
    const auto each_word = [&](auto visit) {
#pragma unroll
      for (int turn = 0; turn < sums_words; ++turn) {
        const int owner = (turn * warp_size + lane()) / sums_words;
        const int word = (turn * warp_size + lane()) % sums_words;
        const u32 row = __shfl_sync(all_lanes, own_row, owner);
        const u32 slot = __shfl_sync(all_lanes, own_slot, owner);
        if (slot != tables::no_slot)
          visit(turn, row, word, reinterpret_cast<u64*>(table.sums + slot)[word]);
      }
    };
    u64 moved[sums_words];
    each_word([&](int turn, u32 /*row*/, int /*word*/, u64& stored) { moved[turn] = stored; });
    each_word([&](int turn, u32 row, int word, u64& stored) {
      const u64 inverted = word == extremes_word ? ~0U : 0;
      if (row < job.capacity) reinterpret_cast<u64*>(job.sums + row)[word] = moved[turn] ^ inverted;
      stored = 0;
    });
  });
}

}  // namespace

void SumsTable::collect(const Job& job, const Context& context) const {
  context.launch("collect", collect_rows, tables::drain_grid(context), *this, job);
}

}  // namespace kernelscope::detail::measure
