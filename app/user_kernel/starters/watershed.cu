// Parts touching objects: each pixel climbs to a peak of the distance, and then in rounds each
// shallow group joins the one across its highest pass.
//
// Each save recompiles this file, then times it and checks it against the reference.
// To try: shorten the paths while climbing, or list the passes once and keep the rounds to those.
#define KERNELSCOPE_FORMAT 2
#include <kernelscope.cuh>

using Plane = ks::Image<unsigned>;
using Key = unsigned long long;

// The rise in a column with no background. Its square is above every real squared distance.
constexpr unsigned endless = 46340;

__device__ int2 own_pixel() {
  return make_int2(blockIdx.x * blockDim.x + threadIdx.x,
                   ks::block_row() * blockDim.y + threadIdx.y);
}

__global__ void search_columns(ks::Image<const ks::u8> mask, Plane rises) {
  const auto [x, y] = own_pixel();
  if (!mask.contains(x, y)) return;
  const auto is_background = [&mask](int i, int j) {
    return mask.contains(i, j) && mask(i, j) == 0;
  };
  int rise = 0;
  while (rise < mask.height && !is_background(x, y - rise) && !is_background(x, y + rise)) ++rise;
  rises(x, y) = rise < mask.height ? rise : endless;
}

__global__ void search_rows(Plane rises, Plane squares) {
  const auto [x, y] = own_pixel();
  if (!rises.contains(x, y)) return;
  unsigned best = endless * endless;
  for (int step = 0; step < rises.width && static_cast<unsigned>(step * step) < best; ++step) {
    const unsigned rise = min(rises(max(x - step, 0), y), rises(min(x + step, rises.width - 1), y));
    best = min(best, step * step + rise * rise);
  }
  squares(x, y) = best;
}

// Greater for a higher pixel, with three bits to spare. Its low bits count the index down.
constexpr unsigned last_index = (1U << 30) - 1;
__device__ Key height_at(Plane squares, int x, int y) {
  if (!squares.contains(x, y)) return 0;
  return Key{squares(x, y)} << 30 | (last_index - (y * squares.width + x));
}
__device__ unsigned index_of(Key height) { return last_index - (height & last_index); }

// Of the pixel and its neighbours, the highest that is under `limit`.
__device__ Key highest_under(Plane squares, int x, int y, Key limit) {
  Key best = 0;
  for (int cell = 0; cell < 9; ++cell) {
    const Key height = height_at(squares, x + cell % 3 - 1, y + cell / 3 - 1);
    if (height < limit) best = max(best, height);
  }
  return best;
}

__global__ void link_uphill(Plane squares, Plane parents, Plane peaks, Plane firsts) {
  const auto [x, y] = own_pixel();
  if (!squares.contains(x, y)) return;
  const bool climbs = squares(x, y) != 0;
  parents(x, y) =
      index_of(climbs ? highest_under(squares, x, y, ~Key{0}) : height_at(squares, x, y));
  peaks(x, y) = 0;
  firsts(x, y) = last_index;
}

__global__ void climb(Plane squares, Plane parents, Plane roots, Plane peaks, Key* choices) {
  const auto [x, y] = own_pixel();
  if (!squares.contains(x, y)) return;
  unsigned root = y * squares.width + x;
  choices[root] = 0;
  while (parents.data[root] != root) root = parents.data[root];
  roots(x, y) = root;
  if (squares(x, y) != 0) atomicMax(&peaks.data[root], squares(x, y));
}

// Calls visit(key, group, other) for both sides of each pass of which this is the lower pixel.
template <class Visit>
__device__ void each_side(Plane squares, Plane roots, int2 pixel, Visit visit) {
  const auto [x, y] = pixel;
  if (!squares.contains(x, y) || squares(x, y) == 0) return;
  const Key own = height_at(squares, x, y);
  Key key = own << 3 | 7;
  for (Key other = highest_under(squares, x, y, ~Key{0}); other > own;
       other = highest_under(squares, x, y, other), --key) {
    const unsigned beyond = roots.data[index_of(other)];
    if (beyond == roots(x, y)) continue;
    visit(key, roots(x, y), beyond);
    visit(key, beyond, roots(x, y));
  }
}

__global__ void offer(Plane squares, Plane roots, Plane peaks, Key* choices, double tolerance) {
  each_side(squares, roots, own_pixel(), [&](Key key, unsigned group, unsigned /*other*/) {
    const double depth =
        sqrt(static_cast<double>(peaks.data[group])) - sqrt(static_cast<double>(key >> 33));
    if (depth <= tolerance) atomicMax(&choices[group], key);
  });
}

// Of two groups that chose each other, only one gives way.
__global__ void join(Plane squares, Plane roots, Plane parents, const Key* choices,
                     unsigned* again) {
  each_side(squares, roots, own_pixel(), [&](Key key, unsigned group, unsigned other) {
    if (choices[group] != key || (choices[other] == key && group < other)) return;
    parents.data[group] = other;
    *again = 1;
  });
}

__global__ void find_firsts(Plane squares, Plane roots, Plane firsts) {
  const auto [x, y] = own_pixel();
  if (squares.contains(x, y) && squares(x, y) != 0)
    atomicMin(&firsts.data[roots(x, y)], y * squares.width + x);
}

// Groups are numbered in the order of their first pixels. A thread counts those along its row.
__global__ void count_firsts(Plane squares, Plane roots, Plane firsts, Plane counts) {
  const int y = blockIdx.x * blockDim.x + threadIdx.x;
  if (y >= squares.height) return;
  for (unsigned x = 0, count = 0; x < static_cast<unsigned>(squares.width); ++x) {
    count += squares(x, y) != 0 && firsts.data[roots(x, y)] == y * squares.width + x;
    counts(x, y) = count;
  }
}

__global__ void add_up(Plane counts, unsigned* above, unsigned* count) {
  *count = 0;
  for (int y = 0; y < counts.height; ++y) {
    above[y] = *count;
    *count += counts(counts.width - 1, y);
  }
}

__global__ void write_labels(Plane squares, Plane roots, Plane firsts, Plane counts,
                             const unsigned* above, Plane labels) {
  const auto [x, y] = own_pixel();
  if (!squares.contains(x, y)) return;
  const unsigned first = firsts.data[roots(x, y)];
  labels(x, y) = squares(x, y) == 0 ? 0 : above[first / squares.width] + counts.data[first];
}

constexpr void describe(ks::Operation& op) {
  op.redo("watershed");
  const auto mask = op.gray_input();
  const auto labels = op.output<unsigned>(mask.width, mask.height);
  const auto count = op.figures();
  const auto plane = [&] { return op.scratch<unsigned>(mask.width, mask.height); };
  const auto rises = plane();
  const auto squares = plane();
  const auto parents = plane();
  const auto roots = plane();
  const auto peaks = plane();
  const auto firsts = plane();
  const auto counts = plane();
  const auto choices = op.scratch<Key>(mask.width, mask.height);
  const auto above = op.scratch<unsigned>(mask.height);
  const ks::Grid each_pixel{.over = mask};

  op.rung("mine");
  op.launch<search_columns>(each_pixel, mask, rises);
  op.launch<search_rows>(each_pixel, rises, squares);
  op.launch<link_uphill>(each_pixel, squares, parents, peaks, firsts);
  op.repeat_until_clear([&](auto again, auto /*pass*/) {
    op.launch<climb>(each_pixel, squares, parents, roots, peaks, choices);
    op.launch<offer>(each_pixel, squares, roots, peaks, choices, op.parameter("tolerance"));
    op.launch<join>(each_pixel, squares, roots, parents, choices, again);
  });
  op.launch<find_firsts>(each_pixel, squares, roots, firsts);
  op.launch<count_firsts>({.over = {mask.height}, .block = {32}}, squares, roots, firsts, counts);
  op.launch<add_up>({.block = {1}}, counts, above, count);
  op.launch<write_labels>(each_pixel, squares, roots, firsts, counts, above, labels);
}
