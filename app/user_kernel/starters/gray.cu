// Gray, with one thread for each pixel.
//
// Each save recompiles this file, then times the kernel and checks it against the reference.
// To try: give a thread 4 pixels, load them as 32-bit words and store them as one. Rows start on
// 128 bytes and are padded, so a wide load or store at a row's end is safe.
#define KERNELSCOPE_FORMAT 1
#include <kernelscope.cuh>

// The grid is sized from this, so keep it in step with the kernel.
constexpr ks::Launch launch{.pixels_per_thread = {1, 1}, .block = {32, 8}};

// job.picture has job.channels bytes for each pixel; job.gray gets one.
__global__ void kernel(ks::Gray job) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = ks::block_row() * blockDim.y + threadIdx.y;
  if (!job.gray.contains(x, y)) return;

  const ks::u8* pixel = job.picture.row(y) + x * job.channels;
  if (job.channels == 1) {
    job.gray(x, y) = pixel[0];
    return;
  }
  const int red = pixel[job.blue_first ? 2 : 0];
  const int green = pixel[1];
  const int blue = pixel[job.blue_first ? 0 : 2];
  job.gray(x, y) = job.fast_weights ? (77 * red + 150 * green + 29 * blue) >> 8
                                    : (9798 * red + 19235 * green + 3735 * blue + 16384) >> 15;
}
