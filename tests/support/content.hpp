// Seeded images for tests. The same arguments give the same pixels on every machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "kernelscope/image.hpp"

namespace kernelscope::test {

// Rows without padding, of pixels 1 to 4 bytes wide.
struct Pixels {
  Pixels() = default;
  explicit Pixels(Size size, int pixel_bytes = 1)
      : size(size), pixel_bytes(pixel_bytes), bytes(row_bytes() * size.height) {}

  [[nodiscard]] std::size_t row_bytes() const { return std::size_t{1} * size.width * pixel_bytes; }
  [[nodiscard]] std::size_t offset(int x, int y) const {
    return y * row_bytes() + std::size_t{1} * x * pixel_bytes;
  }
  [[nodiscard]] std::uint32_t at(int x, int y) const {
    std::uint32_t value = 0;
    std::memcpy(&value, &bytes[offset(x, y)], pixel_bytes);
    return value;
  }
  // Keeps the low bytes of `value`.
  void set(int x, int y, std::uint32_t value) {
    for (int i = 0; i < pixel_bytes; ++i) bytes[offset(x, y) + i] = value >> (8 * i);
  }
  template <class Pixel = std::uint8_t>
  [[nodiscard]] HostView<Pixel> view() {
    return {reinterpret_cast<Pixel*>(bytes.data()), size.width, size.height, row_bytes()};
  }

  Size size;
  int pixel_bytes = 1;
  std::vector<std::uint8_t> bytes;
};

// `value(x, y)` at every pixel.
template <class Value>
Pixels paint(Size size, const Value& value, int pixel_bytes = 1) {
  Pixels painted(size, pixel_bytes);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) painted.set(x, y, value(x, y));
  }
  return painted;
}

// 32 random bits for each place and seed.
std::uint32_t scramble(std::uint32_t x, std::uint32_t y, std::uint32_t seed);

Pixels noise(Size size, std::uint32_t seed, int pixel_bytes = 1);

// Small patches, from flat to very noisy: runs and specks, and weak and strong edges.
Pixels patchwork(Size size, std::uint32_t seed);

// Smooth hills and valleys, about `spacing` pixels apart.
Pixels blobs(Size size, std::uint32_t seed, int spacing = 24);

// Ragged regions and specks of up to `ids` ids from the type's whole range, on a background of 0.
Pixels id_regions(Size size, std::uint32_t seed, int pixel_bytes, std::uint32_t ids = 300);

// One line on black that winds inwards and ends in `end`. With the default values and a stroke
// of 4 or more, Canny at 50 and 150 finds a weak chain whose only strong pixels are at that end.
Pixels spiral(Size size, int stroke, std::uint8_t line = 20, std::uint8_t end = 60);

// Even rows of 255, joined at alternate ends.
Pixels snake(Size size);

// 255 where x and y are both even.
Pixels dots(Size size);

Pixels checkerboard(Size size, int square = 1);

// Evenly spaced levels in equal amounts, whose splits tie for Otsu but for rounding. At most 63x9.
Pixels tied_levels(std::uint32_t seed);

}  // namespace kernelscope::test
