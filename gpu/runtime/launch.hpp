// What a kernel launch looks like from outside: for timing it, drawing its grid or cancelling it.
#pragma once

#include <vector_types.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "kernelscope/kernelscope.hpp"

namespace kernelscope::detail {

struct Grid {
  // Block rows past CUDA's limit of 65,535 continue in z.
  dim3 blocks;
  dim3 threads;
  Size tile = {};  // the pixels that one block owns; empty if blocks are not laid over the image
  std::size_t shared_bytes = 0;  // dynamic
  // The kernel calls wait_for_previous_kernel(), so it may be set up while that one finishes.
  bool starts_early = false;

  [[nodiscard]] std::int64_t total_threads() const;
  // Threads whose part of their block's tile lies wholly outside the image.
  [[nodiscard]] std::int64_t idle_threads(Size image) const;
};

// Blocks of `block` threads, each owning `tile` pixels, laid over the image.
Grid tile_grid(Size image, BlockShape block, Size tile);

// Blocks of `threads` in a row, with one thread for each item.
Grid linear_grid(std::size_t items, int threads);

struct Launch {
  std::string_view stage;
  const void* kernel = nullptr;
  Grid grid;
};

struct KernelFacts {
  int registers = 0;             // a thread
  std::size_t shared_bytes = 0;  // a block, static and dynamic
  std::size_t local_bytes = 0;   // a thread
  int resident_blocks = 0;       // a multiprocessor
  double occupancy = 0;          // resident warps over the most that a multiprocessor holds
  std::string_view limited_by;   // "registers", "shared memory", "blocks" or "warps"
};

KernelFacts kernel_facts(const Launch& launch);

// Told of every launch of the operators that it watches. Throwing from before() cancels a version
// that synchronises. Let the others finish: their last launch may ready the workspace for the next.
class LaunchObserver {
 public:
  virtual ~LaunchObserver() = default;
  virtual void before(const Launch& launch, Stream stream) = 0;
  virtual void after(const Launch& launch, Stream stream) = 0;
};

// Null stops the watching.
void observe(Operator& watched, LaunchObserver* observer);

}  // namespace kernelscope::detail
