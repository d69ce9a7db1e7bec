// What a kernel launch looks like from outside: for timing it, drawing its grid or cancelling it.
#pragma once

#include <vector_types.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kernelscope/kernelscope.hpp"

namespace kernelscope {

struct Grid {
  // Block rows past CUDA's limit of 65,535 continue in z.
  dim3 blocks;
  dim3 threads;
  Size tile = {};  // the pixels that one block owns; empty if blocks are not laid over the image
  std::size_t shared_bytes = 0;  // dynamic
  bool starts_early = false;     // it may be set up while the kernel before it finishes
  bool shaped = false;           // its blocks have the shape that the caller chose
  int pixel_bytes = 0;           // of the input and the output, that this kernel moves itself
  Size over = {};                // what the tiles lie over, if that is an output of another size

  [[nodiscard]] Size covered(Size input) const { return over.pixels() > 0 ? over : input; }
  [[nodiscard]] std::int64_t total_threads() const;
  // Threads whose part of their block's tile lies wholly outside the image.
  [[nodiscard]] std::int64_t idle_threads(Size image) const;
};

// Blocks of `block` threads, each owning `tile` pixels, laid over the image.
Grid tile_grid(Size image, BlockShape block, Size tile);

struct Launch {
  std::string_view stage;        // one of its version's
  const void* kernel = nullptr;  // null if the runtime did not load it, which leaves it no facts
  Grid grid;
};

// Throwing from before() cancels a version that synchronises. Let the others finish: their last
// launch may ready the workspace for the next call.
class LaunchObserver {
 public:
  virtual ~LaunchObserver() = default;
  virtual void before(const Launch& launch, Stream stream) = 0;
  virtual void after(const Launch& launch, Stream stream) = 0;

  // Between those two. True says that it has queued a kernel of its own in this one's place.
  // `arguments` are as cudaLaunchKernel takes them.
  virtual bool replace(const Launch& /*launch*/, void** /*arguments*/, Stream /*stream*/) {
    return false;
  }
};

struct KernelFacts {
  // What keeps a multiprocessor from holding more of the kernel's warps.
  enum class Limit : std::uint8_t { none, block_size, block_count, shared_memory, registers };

  int registers = 0;             // a thread
  std::size_t shared_bytes = 0;  // a block, static and dynamic
  std::size_t local_bytes = 0;   // a thread: spilled registers, indexed arrays and call frames
  int resident_blocks = 0;       // a multiprocessor
  double occupancy = 0;          // resident warps over the most that a multiprocessor holds
  Limit limited_by = Limit::none;
};

// Fills in the last two from the others, for blocks of this many threads on the current GPU.
void find_occupancy(KernelFacts& facts, int threads);

// One stage of a run.
struct KernelReport {
  std::string stage = {};
  Grid grid = {};  // of its first launch
  KernelFacts facts = {};
  int launches = 0;
  double total_us = 0;  // of all its launches, if they were timed
};

// Notes each stage that is launched, in order of first launch, and times nothing.
class KernelLog : public LaunchObserver {
 public:
  void before(const Launch& /*launch*/, Stream /*stream*/) override {}
  void after(const Launch& launch, Stream stream) override;

  [[nodiscard]] const std::vector<KernelReport>& kernels() const { return kernels_; }

 private:
  std::vector<KernelReport> kernels_;
};

}  // namespace kernelscope
