// Generated test images.
#include "app/scenes/patterns.hpp"

#include <algorithm>
#include <cstring>
#include <random>
#include <string>

#include "app/scenes/scenes.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope::scenes {
namespace {

constexpr int square_side = 32;

// A step of 24 has a gradient of 96, or 60 after the default blur: between Canny's default
// thresholds either way. Four pixels is the narrowest band whose two sides that blur keeps apart.
constexpr int spiral_ground = 100;
constexpr int spiral_step = 24;
constexpr int spiral_band = 4;

void check_size(Size size) {
  if (size.width < 1 || size.height < 1) {
    throw ArgumentError("a pattern needs a width and a height of at least 1");
  }
}

template <class Value>
void fill_bytes(io::Buffer& pixels, Size size, Value value) {
  std::uint8_t* out = pixels.data();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) *out++ = static_cast<std::uint8_t>(value(x, y));
  }
}

void fill_noise(io::Buffer& pixels, std::uint32_t seed) {
  std::mt19937_64 random(seed);
  for (std::size_t i = 0; i < pixels.size(); i += sizeof(std::uint64_t)) {
    const std::uint64_t bits = random();
    std::memcpy(pixels.data() + i, &bits, std::min(sizeof bits, pixels.size() - i));
  }
}

// The seed shifts the squares.
struct Checker {
  std::uint32_t seed;

  [[nodiscard]] std::uint32_t column(int x) const { return (x + seed) / square_side; }
  [[nodiscard]] std::uint32_t row(int y) const { return (y + 7 * seed) / square_side; }
  [[nodiscard]] bool lit(int x, int y) const { return (column(x) + row(y)) % 2 != 0; }
  [[nodiscard]] std::uint32_t id(int x, int y) const {
    return lit(x, y) ? 1 + (column(x) / 2 + 16 * row(y)) % 255 : 0;
  }
};

// A band that starts at the top left and winds clockwise to the middle. The seed mirrors it.
struct Spiral {
  Size size;
  std::uint32_t seed;

  // How much brighter than the ground a pixel is.
  [[nodiscard]] int height(int x, int y) const {
    if ((seed & 1U) != 0) x = size.width - 1 - x;
    if ((seed & 2U) != 0) y = size.height - 1 - y;
    const int column = x / spiral_band;
    const int row = y / spiral_band;
    const int ring = std::min(
        {column, row, size.width / spiral_band - 1 - column, size.height / spiral_band - 1 - row});
    // Rings alternate between ground and band; one swapped cell of each joins it to the next.
    const bool swapped = ring > 0 && column == ring && row == ring + 1;
    if (ring < 0 || (ring % 2 != 0) == swapped) return 0;
    // The strong end fades in, since a sudden step would break the edge.
    return row == 1 ? std::max(spiral_step, 100 - 2 * x) : spiral_step;
  }
};

void fill_ramps(io::Picture& picture, Checker checker) {
  const auto ramp = [](std::int64_t at, int length) { return 255 * at / std::max(length - 1, 1); };
  std::uint8_t* out = picture.pixels.data();
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x) {
      // Dimming all three channels gives edges that outlast the conversion to gray.
      const int light = checker.lit(x, y) ? 4 : 2;
      const std::int64_t red = ramp(x, picture.size.width);
      for (const std::int64_t level : {red, ramp(y, picture.size.height), 255 - red}) {
        *out++ = static_cast<std::uint8_t>((85 + level * 2 / 3) * light / 4);
      }
    }
  }
}

}  // namespace

const PatternInfo& find_pattern(std::string_view name) {
  std::string names;
  for (const PatternInfo& info : patterns) {
    if (info.name == name) return info;
    names.append(names.empty() ? "" : ", ").append(info.name);
  }
  throw ArgumentError(std::string("there is no pattern '").append(name) + "'; there are " + names);
}

io::Picture generate_picture(Pattern pattern, Size size, std::uint32_t seed) {
  check_size(size);
  if (pattern == Pattern::shapes) return shapes_picture(size, seed);
  if (pattern == Pattern::pebbles) return pebbles_picture(size, seed);
  io::Picture picture;
  const bool gray =
      pattern == Pattern::spiral || pattern == Pattern::checker || pattern == Pattern::segments;
  picture.reshape(size, gray ? Channels::gray : Channels::rgb);
  const Checker checker = {seed};
  const Spiral spiral = {size, seed};
  if (pattern == Pattern::ramps) {
    fill_ramps(picture, checker);
  } else if (pattern == Pattern::noise) {
    fill_noise(picture.pixels, seed);
  } else if (pattern == Pattern::segments) {
    paint_segments(picture.pixels.data(), size, seed);
  } else if (pattern == Pattern::spiral) {
    fill_bytes(picture.pixels, size,
               [&](int x, int y) { return spiral_ground + spiral.height(x, y); });
  } else {
    fill_bytes(picture.pixels, size, [&](int x, int y) { return checker.lit(x, y) ? 255 : 0; });
  }
  return picture;
}

io::Mask generate_mask(Pattern pattern, Size size, std::uint32_t seed) {
  check_size(size);
  if (pattern == Pattern::shapes) return shapes_mask(size, seed);
  if (pattern == Pattern::pebbles) return pebbles_mask(size, seed);
  io::Mask mask;
  mask.reshape(size, 1);
  const Checker checker = {seed};
  const Spiral spiral = {size, seed};
  if (pattern == Pattern::noise) {
    fill_noise(mask.pixels, seed);
  } else if (pattern == Pattern::segments) {
    paint_segments(mask.pixels.data(), size, seed);
  } else if (pattern == Pattern::spiral) {
    fill_bytes(mask.pixels, size, [&](int x, int y) { return spiral.height(x, y) > 0; });
  } else {
    fill_bytes(mask.pixels, size, [&](int x, int y) { return checker.id(x, y); });
  }
  return mask;
}

}  // namespace kernelscope::scenes
