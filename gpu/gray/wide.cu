// Gray, with wide loads and stores.
//
// Four pixels are three or four whole words in, and one word out. A thread that owns four pixels
// makes a quarter of the requests, each four times as large, so far more bytes are in flight.
// Rows that do not start on a word fall back to bytes.
#include "gpu/device/kernel.cuh"
#include "gpu/gray/job.hpp"

namespace kernelscope::detail::gray {
namespace {

constexpr int pixels_per_thread = 4;

__device__ bool is_on_word(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % sizeof(u32) == 0;
}

template <int channels>
__device__ u32 convert_words(const u32* from, Weights weights) {
  u32 words[channels];
  for (int i = 0; i < channels; ++i) words[i] = from[i];
  const auto byte = [&](int index) { return words[index / 4] >> (8 * (index % 4)) & 0xff; };

  u32 grays = 0;
#pragma unroll
  for (int i = 0; i < pixels_per_thread; ++i) {
    const int first = i * channels;
    grays |= weights(byte(first), byte(first + 1), byte(first + 2)) << (8 * i);
  }
  return grays;
}

__global__ void convert(Job job) {
  const int x = grid_column() * pixels_per_thread;
  const int y = grid_row();
  if (!job.gray.contains(x, y)) return;

  const auto* from = reinterpret_cast<const u32*>(&job.picture(x * job.channels, y));
  auto* to = reinterpret_cast<u32*>(&job.gray(x, y));
  const int end = min(x + pixels_per_thread, job.gray.width);
  if (end - x < pixels_per_thread || !is_on_word(from) || !is_on_word(to)) {
    for (int i = x; i < end; ++i) job.gray(i, y) = job.gray_at(i, y);
  } else if (job.channels == 3) {
    *to = convert_words<3>(from, job.weights);
  } else if (job.channels == 4) {
    *to = convert_words<4>(from, job.weights);
  } else {
    *to = *from;
  }
}

void run(const Job& job, const Context& context) {
  context.launch("convert", convert, context.grid({pixels_per_thread, 1}), job);
}

}  // namespace

Rung wide() {
  return {{.summary = "Four pixels a thread, as whole words: a quarter of the memory requests.",
           .stages = {"convert"},
           .blocks = {.preferred = {32, 8}},
           .drawback = "A small image gives it few threads, and unaligned rows go by bytes."},
          run};
}

}  // namespace kernelscope::detail::gray
