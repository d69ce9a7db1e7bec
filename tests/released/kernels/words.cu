// Every word of format 2 that the manual of release 0.1 shows and its starters leave out.
#define KERNELSCOPE_FORMAT 2
#include <cstdint>
#include <cuda/std/limits>
#include <kernelscope.cuh>

// The mean of a pixel's channels and of its neighbours' along the row, times a gain.
__global__ void shade(ks::Image<const uchar3> in, ks::Image<float> out, float gain, bool mirrors) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = ks::block_row() * blockDim.y + threadIdx.y;
  if (!in.contains(x, y)) return;
  std::uint32_t sum = 0;
  for (int i = x - 1; i <= x + 1; ++i) {
    const uchar3 pixel = in.row(y)[mirrors ? ks::reflect(i, in.width) : ks::repeat(i, in.width)];
    sum += pixel.x + pixel.y + pixel.z;
  }
  out(x, y) = gain * static_cast<float>(sum) / 9;
}

__global__ void copy(const uint4* from, uint4* to, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    to[i] = from[i];
  }
}

__global__ void ask_twice(unsigned* again, int pass) {
  if (pass == 0) *again = cuda::std::numeric_limits<unsigned>::max();
}

constexpr void describe(ks::Operation& op) {
  op.align_rows(16);
  const auto in = op.rgb_input();
  const auto gain = op.real("gain", {.least = 0, .most = 4, .initial = 1.5, .help = "A factor"});
  const auto mirrors = op.flag("mirrors");
  const auto out = op.output<float>(in.width, in.height, {.absolute = 1e-4, .relative = 1e-6});
  const auto staged = op.scratch<float>(in.width, in.height);

  op.rung("direct", "Writes the output itself.");
  op.launch<shade>({.over = in}, in, out, gain, mirrors);

  op.rung("staged", "Goes through scratch memory.", {32, 4}, ks::Blocks::whole_warps);
  op.zero(staged);
  op.repeat(2, [&](auto /*pass*/) { op.launch<shade>({.over = in}, in, staged, gain, mirrors); });
  op.repeat_until_clear(
      [&](auto again, auto pass) { op.launch<ask_twice>({.block = {1}}, again, pass); });
  const auto vectors = (out.pitch >> 4) * out.height;
  const auto blocks = min(max(ceil_div(vectors, 64), 1), 4 * op.multiprocessors);
  op.when(vectors > 0 && !(in.width == 0), [&] {
    op.launch<copy>({.over = {blocks}, .tile = {1}, .block = {64}}, staged.as<uint4>(),
                    out.as<uint4>(), vectors);
  });
}
