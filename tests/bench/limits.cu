// A rung for each limit, named after it. Each copies the picture, and beside that keeps one
// resource busy. What it works out is multiplied by `zero`, so the compiler cannot drop it.
#define KERNELSCOPE_FORMAT 2
#include <kernelscope.cuh>

using u8 = unsigned char;
using u32 = unsigned;

struct Pixel {
  const u8* in;
  u32* scratch;  // four words for each pixel
  u32 index;
  u32 pixels;
  u32 value;
  u32 zero;
};

using Work = u32(const Pixel&);

template <Work work>
__global__ void copy(const u8* in, u8* out, uint4* scratch, int pixels, int zero) {
  const u32 index = blockIdx.x * blockDim.x + threadIdx.x;
  // Every thread takes part, as some rungs have barriers.
  const u32 within = min(index, pixels - 1);
  const Pixel pixel{in,         &scratch->x,           within, static_cast<u32>(pixels),
                    in[within], static_cast<u32>(zero)};
  const u32 worked_out = work(pixel);
  if (index == within) out[index] = pixel.value + worked_out * zero;
}

__device__ u32 scrambled(u32 value) { return value * 2654435761U >> 8; }

__device__ u32 nothing(const Pixel& /*pixel*/) { return 0; }

__device__ u32 hashes(const Pixel& pixel) {
  u32 hash = pixel.value;
  for (int i = 0; i < 100; ++i) hash = (hash ^ hash >> 7) * 40503 + pixel.index;
  return hash;
}

__device__ u32 sines(const Pixel& pixel) {
  float value = __uint_as_float(pixel.value);
  for (int i = 0; i < 64; ++i) value = __sinf(value);
  return __float_as_uint(value);
}

__device__ u32 doubles(const Pixel& pixel) {
  double value = pixel.value;
  for (int i = 0; i < 300; ++i) value = value * 0.99 + 0.5;
  return __double2loint(value);
}

__device__ u32 one_bank(const Pixel& pixel) {
  __shared__ u32 words[32][32];
  for (u32 i = threadIdx.x; i < 32 * 32; i += blockDim.x) words[i / 32][i % 32] = pixel.value;
  __syncthreads();
  u32 sum = 0;
  for (u32 i = 0; i < 8; ++i) sum += words[threadIdx.x % 32][(i + pixel.zero) % 32];
  return sum;
}

__constant__ u32 table[256];

__device__ u32 constant_lookups(const Pixel& pixel) {
  u32 sum = 0;
  for (u32 i = 0; i < 4; ++i) sum += table[(pixel.index + 32 * i) % 256];
  return sum;
}

__device__ u32 indexed_array(const Pixel& pixel) {
  u32 words[48];
  for (u32 i = 0; i < 48; ++i) words[i] = pixel.value + i;
  u32 sum = 0;
  for (u32 i = pixel.zero; i < 48; i += 2) sum += words[i];
  return sum;
}

__device__ u32 column(const Pixel& pixel) {
  u32 sum = 0;
  for (u32 i = 0; i < 8; ++i) sum += pixel.in[min(threadIdx.x % 32 * 128 + i, pixel.pixels - 1)];
  return sum;
}

__device__ u32 gather(const Pixel& pixel) {
  u32 sum = 0;
  for (u32 i = 0; i < 4; ++i)
    sum += pixel.in[__umulhi(scrambled(4 * pixel.index + i) << 8, pixel.pixels)];
  return sum;
}

__device__ u32 stream(const Pixel& pixel) {
  uint4& words = reinterpret_cast<uint4*>(pixel.scratch)[pixel.index];
  words = {words.y, words.z, words.w, words.x};
  return 0;
}

__device__ u32 global_histogram(const Pixel& pixel) {
  atomicAdd(&pixel.scratch[pixel.value % 4], pixel.index);
  return 0;
}

__device__ u32 shared_maximum(const Pixel& pixel) {
  __shared__ u32 most[8];
  most[threadIdx.x % 8] = 0;
  __syncthreads();
  for (u32 i = 0; i < 8; ++i) atomicMax(&most[(threadIdx.x / 16 + i) % 8], pixel.value);
  __syncthreads();
  return most[0];
}

__device__ u32 chain_of_loads(const Pixel& pixel) {
  u32 value = pixel.value;
  for (u32 i = 1; i < 8; ++i)
    value = pixel.in[(pixel.index + 4096 * i + value * pixel.zero) % pixel.pixels];
  return value;
}

__device__ u32 slow_last_block(const Pixel& pixel) {
  u32 hash = pixel.value;
  for (int i = 0; blockIdx.x == gridDim.x - 1 && i < 20'000; ++i) hash = (hash ^ hash >> 7) * 40503;
  return hash;
}

__device__ u32 sleep(const Pixel& /*pixel*/) {
  __nanosleep(20'000);
  return 0;
}

template <Work work>
constexpr void add(ks::Operation& op, const char* name, auto buffers, int threads = 256,
                   int shared_bytes = 0) {
  const auto [in, out, scratch, zero] = buffers;
  const auto pixels = in.width * in.height;
  op.rung(name, "", {threads, 1}, ks::Blocks::only_this);
  op.launch<copy<work>>({.over = {pixels}, .shared_bytes = shared_bytes}, in, out, scratch, pixels,
                        zero);
}

template <class In, class Out, class Scratch, class Zero>
struct Buffers {
  In in;
  Out out;
  Scratch scratch;
  Zero zero;
};

constexpr void describe(ks::Operation& op) {
  const auto in = op.gray_input();
  const Buffers buffers{in, op.output<u8>(in.width, in.height),
                        op.scratch<uint4>(in.width, in.height),
                        op.whole("zero", {.least = 0, .most = 1, .initial = 0})};
  add<nothing>(op, "blocks", buffers, 32);
  add<hashes>(op, "issue", buffers);
  add<sines>(op, "special", buffers);
  add<doubles>(op, "double", buffers);
  add<one_bank>(op, "shared", buffers);
  add<constant_lookups>(op, "constant", buffers);
  add<indexed_array>(op, "local", buffers);
  add<column>(op, "global_l1", buffers);
  add<gather>(op, "global_l2", buffers);
  add<stream>(op, "dram", buffers);
  add<global_histogram>(op, "atomics_global", buffers);
  add<shared_maximum>(op, "atomics_shared", buffers);
  add<chain_of_loads>(op, "latency", buffers, 128, 47 << 10);
  add<slow_last_block>(op, "tail", buffers);
  add<sleep>(op, "unknown", buffers);
}
