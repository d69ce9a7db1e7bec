#include "gpu/measure/sums_table.cuh"

namespace kernelscope::detail::measure {
namespace {

__global__ void collect_rows(SumsTable table, Job job) {
  table.ids.drain(job, [&](u32 row, u32 slot) {
    Sums sums = table.sums[slot];
    sums.min = ~sums.min;
    if (row < job.capacity) job.sums[row] = sums;
    table.sums[slot] = {};
  });
}

}  // namespace

void SumsTable::collect(const Job& job, const Context& context) const {
  context.launch("collect", collect_rows, tables::drain_grid(context), *this, job);
}

}  // namespace kernelscope::detail::measure
