// Boxes, tuned: a vote for each id in a patch, not for each pixel.
//
// A thread loads a patch with 16-byte loads (patch.cuh). Most patches hold one id, and cost one
// comparison a word. Otherwise it takes the ids out one at a time, comparing whole words. Lanes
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

// Merges the lanes that share the first voter's id into that lane, and says who still has to vote.
// Merging every group would take a turn each, and cost more than the atomics that it saves.
__device__ bool merge_leading_id(u32 voters, u32 id, Bounds& bounds) {
  const int leader = lowest_bit(voters);
  const bool has_vote = (voters >> lane() & 1) != 0;
  const bool follows = id == __shfl_sync(all_lanes, id, leader) && has_vote;
  const Bounds merged = merge_lanes(all_lanes, follows ? bounds : Bounds{});
  if (lane() == leader) bounds = merged;
  return has_vote && (!follows || lane() == leader);
}

template <class Id>
__global__ void __launch_bounds__(max_threads)
    vote(Plane<const Id> ids, IdFilter is_object, ImageTable image_table) {
  __shared__ std::conditional_t<sizeof(Id) == 1, ByteTable, BlockTable<layout, 256>> table;
  wait_for_previous_kernel();
  const Patch<Id> patch(ids, grid_column() * Patch<Id>::columns, grid_row() * Patch<Id>::rows);
  table.clear();

  u64 remaining = patch.in_image();
  u32 id = patch.first_id();
  u64 pixels = patch.is_all(id) ? remaining : patch.pixels_of(id) & remaining;
  while (true) {
    const u32 voters = __ballot_sync(all_lanes, static_cast<int>(pixels != 0 && is_object(id)));
    if (voters != 0) {
      Bounds bounds = patch.bounds_of(pixels);
      if (merge_leading_id(voters, id, bounds)) table.vote(id, bounds, image_table);
    }
    remaining &= ~pixels;
    if (__all_sync(all_lanes, static_cast<int>(remaining == 0)) != 0) break;
    if (remaining != 0) id = patch.id_of_first(remaining);
    pixels = patch.pixels_of(id) & remaining;
  }
  table.flush(image_table);
}

// One block, with a thread an id.
__global__ void collect_byte_ids(ImageTable table, Box* boxes, u32* count) {
  __shared__ u32 found;
  const int id = thread_rank();
  if (id == 0) found = 0;
  // While the votes are still coming in, bring the slots that get none into the cache.
  for (int i = 0; i < Bounds::fields; ++i) prefetch(&table.bounds.field(id, i));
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

void run(const Job& job, const Context& context) {
  const auto table = context.scratch<ImageTable>();
  job.with_typed_ids([&]<class Id>(Plane<const Id> ids) {
    const Grid patches = context.grid({Patch<Id>::columns, Patch<Id>::rows});
    context.launch("vote", vote<Id>, starting_early(patches), ids, job.is_object, table);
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
      {.summary = "A thread compares 16 bytes at a time, and votes once for each id in its patch.",
       .stages = {"vote", "collect"},
       .blocks = {.preferred = {16, 16}, .threads_step = warp_size, .max_threads = max_threads}},
      run,
      reserve<ImageTable>};
}

}  // namespace kernelscope::detail::boxes
