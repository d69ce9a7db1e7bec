// The last kernel of every GPU version of boxes, which turns the table's used slots into rows.
#pragma once

#include "gpu/boxes/job.hpp"
#include "gpu/tables/id_table.cuh"

namespace kernelscope::detail::boxes {

using namespace tables;

template <class Table>
__global__ void collect_boxes(Table table, Job job) {
  table.drain(job, [](u32 /*row*/, u32 /*slot*/) {});
}

// The stage "collect".
template <class Table>
void collect(const Table& table, const Job& job, const Context& context) {
  context.launch("collect", collect_boxes<Table>, drain_grid(context), table, job);
}

}  // namespace kernelscope::detail::boxes
