#include "tests/support/content.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace kernelscope::test {

std::uint32_t scramble(std::uint32_t x, std::uint32_t y, std::uint32_t seed) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  std::uint64_t bits = (std::uint64_t{y} << 32 | x) + (seed + std::uint64_t{1}) * golden_ratio;
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 29) * golden_ratio;
  return bits >> 32;
}

Pixels noise(Size size, std::uint32_t seed, int pixel_bytes) {
  return paint(size, [&](int x, int y) { return scramble(x, y, seed); }, pixel_bytes);
}

Pixels patchwork(Size size, std::uint32_t seed) {
  constexpr std::array amplitudes{0, 0, 4, 12, 20, 32, 64, 255};
  return paint(size, [&](int x, int y) {
    const std::uint32_t patch = scramble(x / 13, y / 7, ~seed);
    const int amplitude = amplitudes[(patch >> 8) % amplitudes.size()];
    const int grain = static_cast<int>(scramble(x, y, seed) % (2 * amplitude + 1)) - amplitude;
    return std::clamp(static_cast<int>(patch & 255) + grain, 0, 255);
  });
}

Pixels blobs(Size size, std::uint32_t seed, int spacing) {
  return paint(size, [&](int x, int y) {
    const auto across = [&](int row) {
      return (scramble(x / spacing, row, seed) & 255) * (spacing - x % spacing) +
             (scramble(x / spacing + 1, row, seed) & 255) * (x % spacing);
    };
    const int down = y % spacing;
    return (across(y / spacing) * (spacing - down) + across(y / spacing + 1) * down) /
           (spacing * spacing);
  });
}

Pixels id_regions(Size size, std::uint32_t seed, int pixel_bytes, std::uint32_t ids) {
  const auto id_at = [&](int x, int y) {
    const std::uint32_t speck = scramble(x, y, seed);
    const std::uint32_t region =
        scramble((x + y / 2 + scramble(0, y, seed) % 3) / 45, y / 11, ~seed);
    const bool speckled = region % 5 == 0 && speck % 8 == 0;
    const std::uint32_t choice = (speckled ? speck : region) >> 8;
    return choice % 3 == 0 ? 0 : scramble(choice / 3 % ids, 0, seed + 1);
  };
  return paint(size, id_at, pixel_bytes);
}

Pixels spiral(Size size, int stroke, std::uint8_t line, std::uint8_t end) {
  Pixels cells({(size.width + stroke - 1) / stroke, (size.height + stroke - 1) / stroke});
  int x = 0;
  int y = 0;
  int dx = 1;
  int dy = 0;
  const auto inside = [&](int steps) {
    return x + steps * dx >= 0 && x + steps * dx < cells.size.width && y + steps * dy >= 0 &&
           y + steps * dy < cells.size.height;
  };
  for (int leg = 2; leg >= 2; dx = -std::exchange(dy, dx)) {
    for (leg = 0; inside(1) && !(inside(2) && cells.at(x + 2 * dx, y + 2 * dy) != 0); ++leg) {
      cells.set(x, y, line);
      x += dx;
      y += dy;
    }
  }
  cells.set(x, y, end);
  return paint(size, [&](int i, int j) { return cells.at(i / stroke, j / stroke); });
}

Pixels snake(Size size) {
  return paint(size, [&](int x, int y) {
    return y % 2 == 0 || x == (y % 4 == 1 ? size.width - 1 : 0) ? 255 : 0;
  });
}

Pixels dots(Size size) {
  return paint(size, [](int x, int y) { return x % 2 == 0 && y % 2 == 0 ? 255 : 0; });
}

Pixels checkerboard(Size size, int square) {
  return paint(size, [&](int x, int y) { return (x / square + y / square) % 2 == 0 ? 255 : 0; });
}

Pixels tied_levels(std::uint32_t seed) {
  const auto pick = [seed](int which, int count) {
    return static_cast<int>(scramble(which, 0, seed) % count);
  };
  const int levels = 1 + static_cast<int>(seed % 7);
  const int step = 1 + pick(2, 30);
  const int first = pick(3, 70);
  return paint({levels * (1 + pick(0, 9)), 1 + pick(1, 9)},
               [&](int x, int) { return first + x % levels * step; });
}

}  // namespace kernelscope::test
