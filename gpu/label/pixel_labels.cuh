// What the rungs with one thread a pixel share: a link for each pixel, and the numbering.
#pragma once

#include "gpu/components/first_pixels.cuh"
#include "gpu/label/foreground.cuh"

namespace kernelscope::detail::label {

constexpr u32 background = anchor;

struct PixelLabels {
  explicit PixelLabels(Arena& arena)
      : otsu(arena),
        changed(arena.take_zeros<u32>(1)),
        width(arena.image.width),
        links(arena.take<u32>(arena.image.pixels())),
        numbers(arena) {}

  // Raster order.
  [[nodiscard]] __device__ u32 index(int x, int y) const { return static_cast<u32>(y) * width + x; }

  // The first pixel also notes a threshold that was given.
  __device__ void start_link(const Job& job, int x, int y, u32 link) const {
    if (index(x, y) == 0 && !job.params.otsu) job.summary->threshold = job.params.threshold;
    links[index(x, y)] = link;
  }

  // Links each foreground pixel to itself. The stages are Otsu's and "start".
  void start(const Job& job, const Context& context) const;

  // Once every link is its component's first pixel, writes the labels and their count.
  void number(const Job& job, const Context& context) const {
    numbers.number(links, job.labels, &job.summary->count, context);
  }

  Otsu otsu;
  u32* changed;
  int width;
  u32* links;  // a pixel's index, or `background`
  components::FirstPixels numbers;
};

}  // namespace kernelscope::detail::label
