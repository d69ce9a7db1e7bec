// Canny, a kernel for each step.
//
// Gradient, suppression and threshold each write a whole image for the next to read. Hysteresis
// then grows the strong pixels by about one pixel a launch, and the host waits after each to see
// whether anything changed: the longest weak chain sets the time.
#include "gpu/canny/rules.hpp"
#include "gpu/device/kernel.cuh"

namespace kernelscope::detail::canny {
namespace {

struct Scratch {
  explicit Scratch(Arena& arena)
      : changed(arena.take_zeros<u32>(1)),
        magnitudes(arena.take_plane<int>()),
        directions(arena.take_plane<Direction>()),
        maxima(arena.take_plane<int>()) {}

  u32* changed;
  Plane<int> magnitudes;
  Plane<Direction> directions;
  Plane<int> maxima;
};

__global__ void gradient(Job job, Scratch scratch) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  // A grid has at most 65,535 rows of blocks, so taller ones continue in z.
  const int y = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (!job.gray.contains(x, y)) return;
  const Gradient g = repeated_gradient(job.gray, x, y);
  scratch.magnitudes(x, y) = magnitude(g, job.thresholds.l2);
  scratch.directions(x, y) = direction(g);
}

__global__ void suppress(Scratch scratch) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  const Plane<int> magnitudes = scratch.magnitudes;
  if (!magnitudes.contains(x, y)) return;
  const auto at = [&](int i, int j) {
    return magnitudes.contains(x + i, y + j) ? magnitudes(x + i, y + j) : 0;
  };
  scratch.maxima(x, y) = is_maximum(at(0, 0), scratch.directions(x, y), at) ? at(0, 0) : 0;
}

__global__ void threshold(Job job, Scratch scratch) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (!job.edges.contains(x, y)) return;
  if (scratch.maxima(x, y) > job.thresholds.high) {
    job.edges(x, y) = strong;
  } else if (scratch.maxima(x, y) > job.thresholds.low) {
    job.edges(x, y) = weak;
  } else {
    job.edges(x, y) = no_edge;
  }
}

// A neighbour may turn strong while it is being read. Either value is right: one that is missed
// has set `changed`, so there is another launch.
__global__ void grow(Plane<u8> states, u32* changed) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (!states.contains(x, y) || states(x, y) != weak) return;
  if (touches_strong([&](int i, int j) {
        return states.contains(x + i, y + j) ? states(x + i, y + j) : no_edge;
      })) {
    states(x, y) = strong;
    atomicOr(changed, 1);
  }
}

__global__ void finish(Plane<u8> edges) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (edges.contains(x, y)) edges(x, y) = edges(x, y) == strong ? 255 : 0;
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<Scratch>();
  const Grid grid = context.grid();
  context.launch("gradient", gradient, grid, job, scratch);
  context.launch("suppress", suppress, grid, scratch);
  context.launch("threshold", threshold, grid, job, scratch);
  do {
    context.launch("hysteresis", grow, grid, job.edges, scratch.changed);
  } while (context.take_flag(scratch.changed));
  context.launch("finish", finish, grid, job.edges);
}

}  // namespace

Rung naive() {
  return {{.summary = "A kernel for each step; hysteresis is relaunched until nothing changes.",
           .stages = {"gradient", "suppress", "threshold", "hysteresis", "finish"},
           .blocks = {.preferred = {32, 8}},
           .synchronises = true},
          run,
          reserve<Scratch>};
}

}  // namespace kernelscope::detail::canny
