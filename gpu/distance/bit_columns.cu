// Distance, with the columns as bits.
//
// Thirty-two rows of a column fit in a word, where counting zeros finds the nearest background at
// once. So the first pass takes the same time whatever the mask holds, and only the rows are
// searched.
#include "gpu/distance/rise_plane.cuh"
#include "gpu/nearest/column_bits.cuh"

namespace kernelscope::detail::distance {
namespace {

struct BitScratch {
  explicit BitScratch(Arena& arena) : bits(arena), plane(arena) {}

  ColumnBits bits;
  RisePlane plane;
};

void run(const Job& job, const Context& context) {
  const auto [bits, plane] = context.scratch<BitScratch>();
  bits.fill(job.mask, context);
  bits.expand(plane.rises, context);
  plane.search_rows(job, context);
}

}  // namespace

Rung bit_columns() {
  return {{.summary = "A column's pixels are bits, so counting zeros replaces its search.",
           .stages = {"pack", "reach", "rises", "rows"},
           .blocks = {.preferred = {32, 8}},
           .drawback = "Two more launches cost more than a short search does."},
          run,
          reserve<BitScratch>};
}

}  // namespace kernelscope::detail::distance
