// The table of versions. Every version of an operation gives the same bits.
//
// `reference`, `cpu`, `naive` and `tuned` exist for every operation in every release. The rungs
// between the last two, and the block shapes that a version accepts, change as tuning goes on.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernelscope/image.hpp"

namespace kernelscope {

enum class Operation : std::uint8_t {
  gray,
  blur,
  sobel,
  canny,
  label,
  boxes,
  threshold,
  morph,
  clean,
  measure,
  distance,
  watershed,
  color
};

std::span<const Operation> operations();
std::string_view name_of(Operation operation);

// Throws an ArgumentError that lists the valid names.
Operation find_operation(std::string_view name);

// Threads in a CUDA block.
struct BlockShape {
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr int threads() const { return width * height; }
  friend constexpr bool operator==(BlockShape, BlockShape) = default;
};

// The block shapes that a version accepts. A CPU version accepts none.
struct BlockRule {
  BlockShape preferred = {};
  int width_step = 1;  // the width is a multiple of this
  int max_width = 1024;
  int threads_step = 1;  // width x height is a multiple of this
  int max_threads = 1024;

  [[nodiscard]] bool accepts(BlockShape block) const;
  [[nodiscard]] std::vector<BlockShape> accepted() const;
  [[nodiscard]] std::string describe() const;
};

struct Version {
  Operation operation = {};
  std::string_view name = {};
  Memory memory = Memory::device;             // where its views must lie
  std::string_view summary = {};              // what it changes, and why that helps
  std::vector<std::string_view> stages = {};  // the kernels it may launch, in order
  BlockRule blocks = {};
  bool synchronises = false;       // waits for its stream, so a CUDA graph cannot capture it
  std::string_view drawback = {};  // what can make it slower than the GPU rungs before it
  Depth depth = Depth::bits8;      // of the deepest picture or gray image that it takes

  [[nodiscard]] bool on_gpu() const { return memory == Memory::device; }
};

// In ladder order: reference, cpu, then the GPU's from naive to tuned.
std::span<const Version* const> versions(Operation operation);

// Throws an ArgumentError that lists the valid names.
const Version& find_version(Operation operation, std::string_view name);

}  // namespace kernelscope
