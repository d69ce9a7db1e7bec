#include "gpu/clean/pixel_ids.cuh"

#include "gpu/components/pixel_contacts.cuh"

namespace kernelscope::detail::clean {
namespace {

// A thread's pixel, and its run within the warp. The whole warp makes it.
struct RunPixel {
  __device__ RunPixel(const IdPass& batch, const PixelIds& all)
      : image(block_column() / divide_up(batch.from.plane.width, warp_size)),
        x(grid_column() - image * divide_up(batch.from.plane.width, warp_size) * warp_size),
        y(grid_row()),
        pass(batch.image(image)),
        forest{all.parents + image * all.pixels},
        areas(all.areas + image * all.pixels),
        notes(all.notes + image * all.pixels),
        is_inside(pass.from.plane.contains(x, y)),
        id(is_inside ? pass.from(x, y) : 0) {
    const u32 left = __shfl_up_sync(all_lanes, id, 1);
    starts = lanes_where(!is_inside || lane() == 0 || !pass.are_alike(left, id));
  }

  [[nodiscard]] __device__ u32 node(int i = 0, int j = 0) const {
    return static_cast<u32>(y + j) * pass.from.plane.width + x + i;
  }
  // Only holes need the background's regions.
  [[nodiscard]] __device__ bool takes_part() const {
    return is_inside && (pass.fills || pass.is_object(id));
  }
  [[nodiscard]] __device__ int start() const { return highest_bit(starts & low_bits(lane() + 1)); }
  [[nodiscard]] __device__ bool leads() const { return takes_part() && start() == lane(); }
  [[nodiscard]] __device__ int length() const {
    const u32 later = starts & ~low_bits(lane() + 1);
    return (later != 0 ? lowest_bit(later) : warp_size) - lane();
  }
  [[nodiscard]] __device__ bool reaches_border() const {
    return pass.is_on_border(x, y) || pass.is_on_border(x + length() - 1, y);
  }

  int image;
  int x;
  int y;
  IdPass pass;
  Forest forest;
  u32* areas;
  u32* notes;
  bool is_inside;
  u32 id;
  u32 starts;
};

// Background on the border is no hole. Tying it to the anchor spares it all the counting.
__global__ void start_runs(IdPass pass, PixelIds all) {
  const RunPixel own(pass, all);
  if (own.x == 0 && own.y == 0) all.largest[own.image] = 0;
  if (!own.takes_part()) return;
  const bool is_open = own.leads() && !pass.is_object(own.id) && own.reaches_border();
  own.forest.parents[own.node()] = is_open ? anchor : own.node(own.start() - lane());
  if (!own.leads()) return;
  own.areas[own.node()] = 0;
  own.notes[own.node()] = IdPass::no_object;
}

__global__ void join_runs(IdPass pass, PixelIds all) {
  const RunPixel own(pass, all);
  if (!own.takes_part()) return;
  const auto joins = [&](int i, int j) {
    return own.pass.from.plane.contains(own.x + i, own.y + j) &&
           pass.are_alike(own.pass.from(own.x + i, own.y + j), own.id);
  };
  const auto unite = [&](int i, int j) {
    own.forest.unite(own.node(), own.node(i, j), AnchorFirst{});
  };
  if (lane() == 0 && joins(-1, 0)) unite(-1, 0);
  components::unite_with_row_above(pass.has_diagonals(own.id), joins, unite);
}

__device__ void note_neighbours(const RunPixel& own, u32 hole) {
  for (int cell = 0; cell < 9; ++cell) {
    const int i = cell % 3 - 1;
    const int j = cell / 3 - 1;
    const bool touches = i == 0 || j == 0 || own.pass.has_diagonals(own.id);
    if (!touches || !own.pass.is_object(own.pass.from(own.x + i, own.y + j))) continue;
    const u32 object = own.forest.find(own.node(i, j));
    u32 known = *static_cast<volatile u32*>(own.notes + hole);
    if (known == IdPass::no_object) known = atomicCAS(own.notes + hole, known, object);
    if (known != object && known < IdPass::several) atomicExch(own.notes + hole, IdPass::several);
  }
}

__global__ void count_runs(IdPass pass, PixelIds all) {
  const RunPixel own(pass, all);
  const bool is_judged = own.takes_part() && pass.is_object(own.id) != pass.fills;
  const bool leads = is_judged && own.leads();
  const u32 root = __shfl_sync(all_lanes, leads ? own.forest.find(own.node()) : 0, own.start());
  if (!is_judged || root == anchor) return;
  if (leads) atomicAdd(own.areas + root, own.length());
  if (pass.fills) note_neighbours(own, root);
  if (!pass.fills && leads && pass.params.clear_border && own.reaches_border())
    atomicExch(own.notes + root, IdPass::several);
}

__global__ void choose_largest_region(IdPass pass, PixelIds all) {
  const RunPixel own(pass, all);
  if (!own.leads() || own.areas[own.node()] == 0 || own.notes[own.node()] == IdPass::several)
    return;
  const u64 rank = rank_of(own.areas[own.node()], own.node());
  if (rank > *static_cast<volatile u64*>(all.largest + own.image))
    atomicMax(all.largest + own.image, rank);
}

__global__ void paint_runs(IdPass pass, PixelIds all) {
  const RunPixel own(pass, all);
  bool changes = false;
  u32 id = pass.background;
  const u32 root = own.leads() && pass.is_object(own.id) != pass.fills
                       ? own.forest.read_root(own.node())
                       : anchor;
  if (root != anchor) {
    const u32 area = own.areas[root];
    const u32 note = own.notes[root];
    changes = pass.fills ? note < IdPass::several && area <= pass.params.holes
                         : note == IdPass::several || area <= pass.params.specks ||
                               rank_of(area, root) < all.largest[own.image];
    const u32 width = pass.from.plane.width;
    if (changes && pass.fills)
      id = own.pass.from(static_cast<int>(note % width), static_cast<int>(note / width));
  }
  id = __shfl_sync(all_lanes, id, own.start());
  changes = (lanes_where(changes) >> own.start() & 1U) != 0;
  if (own.is_inside) own.pass.write(own.x, own.y, changes ? id : own.id);
}

}  // namespace

void clean_ids(const IdJob& job, const Context& context) {
  const auto regions = context.scratch<PixelIds>();
  // A warp must lie within one row.
  const BlockShape block{warp_size, divide_up(context.block.threads(), warp_size)};
  const Grid grid =
      shaped(tile_grid(SideBySide::of(job.ids.plane, warp_size).covering(context.image, warp_size),
                       block, {block.width, block.height}));
  job.each_pass([&](const IdPass& pass) {
    context.launch("init", start_runs, moving(grid, job.ids.bytes), pass, regions);
    context.launch("join", join_runs, grid, pass, regions);
    context.launch("count", count_runs, grid, pass, regions);
    if (!pass.fills && pass.params.keep_largest)
      context.launch("choose", choose_largest_region, grid, pass, regions);
    context.launch("paint", paint_runs, moving(grid, job.ids.bytes), pass, regions);
  });
}

}  // namespace kernelscope::detail::clean
