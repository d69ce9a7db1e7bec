// Boxes, tuned: a vote for each id in a patch, not for each pixel.
//
// A thread holds 64 pixels as bit planes (patch.cuh), and takes their ids out one at a time. Lanes
// that agree merge their votes, and the block merges those in shared memory. With 8-bit ids both
// tables have a slot for every id, so nothing is hashed. It loses on a small image, which gives it
// few threads, and is slowest on noise of wide ids, which overflows the blocks' tables.
#include "gpu/boxes/block_table.cuh"
#include "gpu/boxes/patch.cuh"

namespace kernelscope::detail::boxes {
namespace {

constexpr Layout layout = Layout::structure_of_arrays;
using WideIdTable = IdTable<Layout::sectors>;
using ByteIdTable = BoundsTable<layout>;

constexpr int max_threads = 512;
constexpr int byte_ids = 256;

struct Scratch {
  explicit Scratch(Arena& arena)
      : bytes{arena.take<u32>(std::size_t{byte_ids} * Bounds::fields), byte_ids}, wide(arena) {}

  ByteIdTable bytes;
  WideIdTable wide;
};

// A BlockTable whose slot is the id.
class ByteBlockTable {
 public:
  __device__ void clear() {
    for (int id = thread_rank(); id < byte_ids; id += block_threads()) bounds().clear(id);
    __syncthreads();
  }

  __device__ void vote(u32 id, const Bounds& part, const ByteIdTable& /*image_table*/) {
    bounds().stretch(id, part);
  }

  __device__ void flush(const ByteIdTable& image_table) {
    __syncthreads();
    for (int id = thread_rank(); id < byte_ids; id += block_threads()) {
      const Bounds found = bounds().read(id);
      if (found.area() != 0) image_table.stretch(id, found);
    }
  }

 private:
  __device__ BoundsTable<layout> bounds() { return {values_, byte_ids}; }

  u32 values_[byte_ids * Bounds::fields];
};

// One block, with a thread an id. Having the last block of `vote` do this is slower: every block
// then has to fence its atomics and report.
__global__ void collect_byte_ids(ByteIdTable table, Box* boxes, u32 capacity, u32* count) {
  __shared__ u32 found;
  const int id = thread_rank();
  if (id == 0) found = 0;
  __syncthreads();
  wait_for_previous_kernel();

  const Bounds bounds = table.read(id);
  if (bounds.area() != 0) {
    const u32 place = atomicAdd(&found, 1);
    if (place < capacity) boxes[place] = bounds.box(id);
    table.clear(id);
  }
  __syncthreads();
  if (id == 0) *count = found;
}

// Collecting will wait for these lines, so the first block has them fetched meanwhile.
__device__ void prefetch_byte_slots(const ByteIdTable& table) {
  if (block_column() != 0 || block_row() != 0) return;
#pragma unroll 1
  for (int id = thread_rank(); id < byte_ids; id += block_threads()) {
    for (int i = 0; i < Bounds::fields; ++i) prefetch(&table.field(id, i));
  }
}

template <class Id, class ImageTable>
__global__ void __launch_bounds__(max_threads, sizeof(Id) < 4 ? 2 : 1)
    vote(Plane<const Id> ids, IdFilter is_object, ImageTable image_table) {
  constexpr bool has_byte_ids = sizeof(Id) == 1;
  __shared__
      std::conditional_t<has_byte_ids, ByteBlockTable, BlockTable<layout, Layout::sectors, 256>>
          table;
  table.clear();
  wait_for_previous_kernel();
  const PatchRows<Id> rows(ids, grid_column() * patch_side, grid_row() * patch_side);
  if constexpr (has_byte_ids) prefetch_byte_slots(image_table);
  const Patch<Id> patch(rows);

  vote_by_id(
      patch, is_object, [&](PixelSet pixels) { return patch.bounds_of(pixels); },
      [&](u32 id, const Bounds& bounds) { table.vote(id, bounds, image_table); });
  table.flush(image_table);
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<Scratch>();
  const Grid patches =
      moving(starting_early(context.grid({patch_side, patch_side})), job.ids.bytes);
  job.ids.typed([&]<class Id>(Plane<const Id> ids) {
    if constexpr (sizeof(Id) == 1) {
      context.launch("vote", vote<Id, ByteIdTable>, patches, ids, job.is_object, scratch.bytes);
      context.launch("collect", collect_byte_ids, starting_early(linear_grid(byte_ids, byte_ids)),
                     scratch.bytes, job.boxes, job.capacity, job.count);
    } else {
      context.launch("vote", vote<Id, WideIdTable>, patches, ids, job.is_object, scratch.wide);
      collect(scratch.wide, job, context);
    }
  });
}

}  // namespace

Rung<Job> tuned() {
  return {
      {.summary = "A thread slices 8x8 pixels into bit planes, and votes once for each id in them.",
       .stages = {"vote", "collect"},
       .blocks = {.preferred = {32, 4}, .threads_step = warp_size, .max_threads = max_threads},
       .drawback = "A small image gives it few threads, and each id in a patch costs a vote."},
      run,
      reserve<Scratch>};
}

}  // namespace kernelscope::detail::boxes
