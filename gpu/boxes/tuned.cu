// Boxes, tuned: a vote for each id in a patch, not for each pixel.
//
// A thread holds 64 pixels as bit planes (patch.cuh), and takes their ids out one at a time. Lanes
// that agree merge their votes, and the block merges those in shared memory. With 8-bit ids both
// tables have a slot for every id, so nothing is hashed.
#include "gpu/boxes/block_table.cuh"
#include "gpu/boxes/patch.cuh"

namespace kernelscope::detail::boxes {
namespace {

constexpr Layout layout = Layout::structure_of_arrays;
using ImageTable = IdTable<layout>;

constexpr int max_threads = 512;
constexpr int byte_ids = 256;

// A BlockTable whose slot is the id. It uses the image table's first slots the same way.
class ByteTable {
 public:
  __device__ void clear() {
    for (int id = thread_rank(); id < byte_ids; id += block_threads()) bounds().clear(id);
    __syncthreads();
  }

  __device__ void vote(u32 id, const Bounds& part, const ImageTable& /*image_table*/) {
    bounds().stretch(id, part);
  }

  __device__ void flush(const ImageTable& image_table) {
    __syncthreads();
    for (int id = thread_rank(); id < byte_ids; id += block_threads()) {
      const Bounds found = bounds().read(id);
      if (found.area() != 0) image_table.bounds.stretch(id, found);
    }
  }

 private:
  __device__ BoundsTable<layout> bounds() { return {values_, byte_ids}; }

  u32 values_[byte_ids * Bounds::fields];
};

// Merges the lanes that share the last voter's id into that lane, and says who still has to vote.
// Merging every group would take a turn each, and cost more than the atomics that it saves.
__device__ bool merge_leading_id(u32 voters, u32 id, Bounds& bounds) {
  const int leader = highest_bit(voters);
  const bool has_vote = (voters >> lane() & 1) != 0;
  const bool follows = id == __shfl_sync(all_lanes, id, leader) && has_vote;
  const Bounds merged = merge_lanes(all_lanes, follows ? bounds : Bounds{});
  if (lane() == leader) bounds = merged;
  return has_vote && (!follows || lane() == leader);
}

// One block, with a thread an id. Having the last block of `vote` do this is slower: every block
// then has to fence its atomics and report.
__global__ void collect_byte_ids(ImageTable table, Box* boxes, u32* count) {
  __shared__ u32 found;
  const int id = thread_rank();
  if (id == 0) found = 0;
  __syncthreads();
  wait_for_previous_kernel();

  const Bounds bounds = table.bounds.read(id);
  if (bounds.area() != 0) {
    const u32 place = atomicAdd(&found, 1);
    if (place < table.capacity) boxes[place] = bounds.box(id);
    table.bounds.clear(id);
  }
  __syncthreads();
  if (id == 0) *count = found;
}

// Collecting will wait for these lines, so the first block has them fetched meanwhile.
__device__ void prefetch_byte_slots(const ImageTable& table) {
  if (block_column() != 0 || block_row() != 0) return;
#pragma unroll 1
  for (int id = thread_rank(); id < byte_ids; id += block_threads()) {
    for (int i = 0; i < Bounds::fields; ++i) prefetch(&table.bounds.field(id, i));
  }
}

template <class Id>
__global__ void __launch_bounds__(max_threads, sizeof(Id) < 4 ? 2 : 1)
    vote(Plane<const Id> ids, IdFilter is_object, ImageTable image_table) {
  constexpr bool has_byte_ids = sizeof(Id) == 1;
  __shared__ std::conditional_t<has_byte_ids, ByteTable, BlockTable<layout, 256>> table;
  wait_for_previous_kernel();
  const PatchRows<Id> rows(ids, grid_column() * patch_side, grid_row() * patch_side);
  if constexpr (has_byte_ids) prefetch_byte_slots(image_table);
  table.clear();  // while the loads are in flight
  const Patch<Id> patch(rows);

  PixelSet remaining = patch.in_image();
  if (is_object.has_background) {
    remaining = remaining.without(patch.pixels_of(is_object.background, remaining));
  }
  for (bool first_turn = true; any_lane(remaining.any()); first_turn = false) {
    const u32 id = patch.id_of_last(remaining);
    const PixelSet pixels = patch.pixels_of(id, remaining);
    remaining = remaining.without(pixels);
    Bounds bounds = patch.bounds_of(pixels);
    bool votes = pixels.any() && is_object(id);
    if (first_turn) votes = merge_leading_id(lanes_where(votes), id, bounds);
    if (votes) table.vote(id, bounds, image_table);
  }
  table.flush(image_table);
}

void run(const Job& job, const Context& context) {
  const auto table = context.scratch<ImageTable>();
  job.with_typed_ids([&]<class Id>(Plane<const Id> ids) {
    context.launch("vote", vote<Id>, starting_early(context.grid({patch_side, patch_side})), ids,
                   job.is_object, table);
  });
  if (job.bytes_per_id == 1) {
    context.launch("collect", collect_byte_ids, starting_early(linear_grid(byte_ids, byte_ids)),
                   table, job.boxes, job.count);
  } else {
    collect(table, job, context);
  }
}

}  // namespace

Rung<Job> tuned() {
  return {
      {.summary = "A thread slices 8x8 pixels into bit planes, and votes once for each id in them.",
       .stages = {"vote", "collect"},
       .blocks = {.preferred = {32, 16}, .threads_step = warp_size, .max_threads = max_threads}},
      run,
      reserve<ImageTable>};
}

}  // namespace kernelscope::detail::boxes
