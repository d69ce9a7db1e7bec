// Boxes, with four atomic bounds and a count for each pixel.
//
// Each save recompiles this file, then times the kernel and checks it against the reference.
// To try: give a thread 16 pixels of a row and vote once for each run of equal ids, or let the
// lanes of a warp that hold one id agree first (__match_any_sync, with ks::Blocks::whole_warps).
#define KERNELSCOPE_FORMAT 1
#include <kernelscope.cuh>

// The grid is sized from this, so keep it in step with the kernel.
constexpr ks::Launch launch{.pixels_per_thread = {1, 1}, .block = {32, 8}};

// job.ids holds ids of job.bytes_per_id bytes. Each id that is given to job.bounds_of gets a box.
__global__ void kernel(ks::Boxes job) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = ks::block_row() * blockDim.y + threadIdx.y;
  if (!job.ids.contains(x, y)) return;

  const ks::u32 id = job.id_at(x, y);
  if (!job.is_object(id)) return;
  ks::Bounds& box = job.bounds_of(id);
  atomicMin(&box.x0, x);
  atomicMin(&box.y0, y);
  atomicMax(&box.x1, x);
  atomicMax(&box.y1, y);
  atomicAdd(&box.area, 1);
}
