// What the generated scenes share: circles packed at random, and painting within them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "app/io/output/overlay.hpp"

namespace kernelscope::scenes {

inline float length(float x, float y) { return std::sqrt(x * x + y * y); }

// From 0 to 1, alike with every standard library.
inline float uniform(std::mt19937& random) { return static_cast<float>(random() >> 8U) * 0x1p-24F; }

// The length that a scene's sizes are shares of.
inline float unit_of(Size size) {
  const auto width = static_cast<float>(size.width);
  const auto height = static_cast<float>(size.height);
  return std::min(std::sqrt(width * height), 2 * std::min(width, height));
}

// Where one object lies, and how it is turned.
struct Spot {
  float x;
  float y;
  float radius;
  float cosine;
  float sine;
};

// Lengths are in units.
struct Packing {
  std::size_t most;
  float first_radius;
  float gap;
};

// Large spots first, then ever smaller ones in the gaps.
std::vector<Spot> pack(Size size, std::uint32_t seed, Packing packing);

// Calls `visit(x, y, dx, dy)` for the pixels within `reach` radii of the spot's centre.
template <class Visit>
void for_pixels_near(const Spot& spot, float reach, Size size, Visit visit) {
  const float extent = spot.radius * reach + 1;
  const int right = std::min(static_cast<int>(spot.x + extent), size.width - 1);
  const int bottom = std::min(static_cast<int>(spot.y + extent), size.height - 1);
  for (int y = std::max(static_cast<int>(spot.y - extent), 0); y <= bottom; ++y) {
    for (int x = std::max(static_cast<int>(spot.x - extent), 0); x <= right; ++x) {
      const float dx = static_cast<float>(x) + 0.5F - spot.x;
      const float dy = static_cast<float>(y) + 0.5F - spot.y;
      if (length(dx, dy) <= extent) visit(x, y, dx, dy);
    }
  }
}

// Lays the colour, times `light`, over that share of a pixel.
inline void mix(io::Picture& picture, int x, int y, io::Color color, float light, float cover) {
  std::uint8_t* channel = picture.row(y) + std::size_t{3} * x;
  for (const float value : {color.r, color.g, color.b}) {
    const float old = *channel;
    *channel++ = static_cast<std::uint8_t>(old + (value * light - old) * cover);
  }
}

// Numbers the spots from 1, wherever `covers(index, dx, dy)` within their radius.
template <class Covers>
io::Mask mask_of(const std::vector<Spot>& spots, Size size, Covers covers) {
  io::Mask mask;
  mask.reshape(size, 1);
  std::fill_n(mask.pixels.data(), mask.pixels.size(), 0);
  for (std::size_t i = 0; i < spots.size(); ++i) {
    for_pixels_near(spots[i], 1, size, [&](int x, int y, float dx, float dy) {
      if (covers(i, dx, dy))
        mask.pixels.data()[y * mask.pitch() + x] = static_cast<std::uint8_t>(i + 1);
    });
  }
  return mask;
}

}  // namespace kernelscope::scenes
