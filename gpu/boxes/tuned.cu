// Boxes, tuned: a vote for each id in a patch, not for each pixel.
//
// A thread holds 64 pixels as bit planes (patch.cuh), and takes their ids out one at a time. Lanes
// that agree merge their votes, and the block merges those in shared memory. With 8-bit ids both
// tables have a slot for every id (byte_tables.cuh), and in a batch one block takes a small image
// whole. A small call has too few patches, and takes short columns (short_column.cuh). It is
// slowest on noise of wide ids, which overflows the blocks' tables.
#include "gpu/boxes/byte_tables.cuh"
#include "gpu/boxes/collect.cuh"
#include "gpu/boxes/short_column.cuh"
#include "gpu/tables/block_table.cuh"
#include "gpu/tables/dense_table.cuh"

namespace kernelscope::detail::boxes {
namespace {

constexpr int max_threads = 512;
constexpr int small_pixels = 5000;  // for each multiprocessor
constexpr int whole_image_threads = 1024;
constexpr int whole_image_patches = 2 * whole_image_threads;

struct Scratch {
  explicit Scratch(Arena& arena)
      : tally(arena.take_zeros<u64>(1)),
        bytes{arena.take_zeros<u32>(std::size_t{byte_ids} * Bounds::fields), byte_ids},
        wide(arena) {}

  u64* tally;  // of the whole images that are done, and below that of their rows
  ByteIdTable bytes;
  DenseTable wide;
};

// One block, with a thread an id. Having the last block of `vote` do this is slower: every block
// then has to fence its atomics and report.
__global__ void collect_byte_ids(ByteIdTable table, Job job) {
  __shared__ u32 found;
  const int id = thread_rank();
  if (id == 0) found = 0;
  __syncthreads();
  wait_for_previous_kernel();

  const Bounds bounds = table.read(id);
  if (bounds.area() != 0) {
    const u32 place = atomicAdd(&found, 1);
    if (place < job.capacity) store_row(job, place, id, bounds);
    table.clear(id);
  }
  __syncthreads();
  if (id == 0) *job.count = found;
}

// Collecting will wait for these lines, so the first block has them fetched meanwhile.
__device__ void prefetch_byte_slots(const ByteIdTable& table) {
  if (block_column() != 0 || block_row() != 0) return;
#pragma unroll 1
  for (int id = thread_rank(); id < byte_ids; id += block_threads()) {
    for (int i = 0; i < Bounds::fields; ++i) prefetch(&table.field(id, i));
  }
}

template <class Id, class ImageTable, bool is_small>
__global__ void __launch_bounds__(max_threads, sizeof(Id) < 4 ? 2 : 1)
    vote(Plane<const Id> ids, IdFilter is_object, ImageTable image_table) {
  constexpr bool is_hashed = std::is_same_v<ImageTable, DenseTable>;
  __shared__ std::conditional_t<
      is_hashed, BlockTable<Layout::structure_of_arrays, DenseTable, is_small ? 128 : 256>,
      ByteBlockTable>
      table;
  constexpr Size own = is_small ? Size{1, ShortColumn::rows} : Size{patch_side, patch_side};
  const auto [column, image] =
      (is_hashed ? SideBySide::of(ids, own.width) : SideBySide{}).at(grid_column());
  is_small ? wait_and_admit_next_kernel() : wait_for_previous_kernel();
  const std::conditional_t<is_small, ShortColumn, PatchRows<Id>> rows(
      ids.image(image), column * own.width, grid_row() * own.height);
  if constexpr (is_hashed) {
    image_table.expect_collecting();
  } else {
    prefetch_byte_slots(image_table);
  }
  table.clear();
  const std::conditional_t<is_small, ShortColumn, Patch<Id>> patch(rows);
  vote_by_id(
      patch, image, is_object, [&](PixelSet pixels) { return patch.bounds_of(pixels); },
      [&](Object object, const Bounds& bounds) { table.vote(object, bounds, image_table); });
  table.flush(image_table, is_small ? Votes::few : Votes::many);
}

// A block an image. One atomic both finds room for its rows and tells the last block the count.
__global__ void __launch_bounds__(whole_image_threads)
    whole_image(Job job, int patches, u64* tally) {
  __shared__ ByteBlockTable table;
  __shared__ u32 next_row;
  const int image = block_column();
  const int columns = divide_up(job.ids.plane.width, patch_side);
  if (thread_rank() == 0) next_row = 0;
  table.clear();
  wait_for_previous_kernel();
  if (thread_rank() == 0) prefetch(tally);
  if (const int later = thread_rank() + block_threads(); later < patches) {
    const Plane<const u8> ids = job.ids.plane.image(image);
    for (int row = 0; row < patch_side; ++row) {
      prefetch(&ids(later % columns * patch_side,
                    min(later / columns * patch_side + row, ids.height - 1)));
    }
  }
#pragma unroll 1
  for (int index = thread_rank(); index - lane() < patches; index += block_threads()) {
    const Patch<u8> patch(PatchRows<u8>(job.ids.plane.image(image), index % columns * patch_side,
                                        index / columns * patch_side));
    vote_by_id(
        patch, 0, job.is_object, [&](PixelSet pixels) { return patch.bounds_of(pixels); },
        [&](Object object, const Bounds& bounds) { table.vote(object, bounds); });
  }

  table.each_found([&](int /*id*/, const Bounds& /*bounds*/) { atomicAdd(&next_row, 1); });
  __syncthreads();
  if (thread_rank() == 0) {
    const bool is_alone = gridDim.x == 1;
    const u64 before = is_alone ? 0 : atomicAdd(tally, u64{1} << 32 | next_row);
    if (before >> 32 == gridDim.x - 1) {
      *job.count = static_cast<u32>(before) + next_row;
      *tally = 0;
    }
    next_row = static_cast<u32>(before);
  }
  table.each_found([&](int id, const Bounds& bounds) {
    const u32 row = atomicAdd(&next_row, 1);
    if (row < job.capacity) store_row(job, row, Object(id, image), bounds);
  });
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<Scratch>();
  const Size size = context.image;
  const std::int64_t patches =
      Size{divide_up(size.width, patch_side), divide_up(size.height, patch_side)}.pixels();
  const bool is_small =
      size.pixels() * context.images <= std::int64_t{small_pixels} * context.multiprocessors;
  if (job.ids.bytes == 1 && patches <= whole_image_patches && (context.images > 1 || !is_small)) {
    const int warps = divide_up(std::min<int>(patches, whole_image_threads), warp_size);
    const Grid images{
        .blocks = dim3(context.images), .threads = dim3(warp_size, warps), .tile = size};
    return context.launch("whole image", whole_image, moving(starting_early(images), 1), job,
                          static_cast<int>(patches), scratch.tally);
  }
  const Size own = is_small ? Size{1, ShortColumn::rows} : Size{patch_side, patch_side};
  const Grid grid = moving(
      starting_early(context.grid(SideBySide::of(job.ids.plane, own.width), own)), job.ids.bytes);
  if (job.ids.bytes == 1 && context.images == 1) {
    context.launch("vote", is_small ? vote<u8, ByteIdTable, true> : vote<u8, ByteIdTable, false>,
                   grid, job.ids.plane, job.is_object, scratch.bytes);
    return context.launch("collect", collect_byte_ids,
                          starting_early(linear_grid(byte_ids, byte_ids)), scratch.bytes, job);
  }
  job.ids.typed([&]<class Id>(Plane<const Id> ids) {
    context.launch("vote", is_small ? vote<Id, DenseTable, true> : vote<Id, DenseTable, false>,
                   grid, ids, job.is_object, scratch.wide);
  });
  collect(scratch.wide, job, context);
}

}  // namespace

Rung tuned() {
  return {
      {.summary = "A thread slices 8x8 pixels into bit planes, and votes once for each id in them.",
       .stages = {"whole image", "vote", "collect"},
       .blocks = {.preferred = {32, 4}, .threads_step = warp_size, .max_threads = max_threads},
       .drawback = "A small image gives it few threads, and each id in a patch costs a vote."},
      run,
      reserve<Scratch>};
}

}  // namespace kernelscope::detail::boxes
