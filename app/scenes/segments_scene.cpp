// A mask as a segmenter leaves it, before any cleaning.
#include <numbers>

#include "app/scenes/scene_parts.hpp"
#include "app/scenes/scenes.hpp"

namespace kernelscope::scenes {

void paint_segments(std::uint8_t* pixels, Size size, std::uint32_t seed) {
  constexpr int blobs = 3;
  constexpr int flecks = 40;
  constexpr float turn = 2 * std::numbers::pi_v<float>;
  std::mt19937 random(seed);
  const auto anywhere = [&](float radius) {
    const float x = uniform(random) * static_cast<float>(size.width);
    return Spot{x, uniform(random) * static_cast<float>(size.height), radius, 1, 0};
  };
  const auto pixel = [&](int x, int y) -> std::uint8_t& {
    return pixels[std::size_t{1} * y * size.width + x];
  };
  std::fill_n(pixels, size.pixels(), 0);

  for (int i = 0; i < blobs; ++i) {
    const Spot blob = anywhere(unit_of(size) * (0.1F + 0.2F * uniform(random)));
    const float phase = turn * uniform(random);
    for_pixels_near(blob, 1.4F, size, [&](int x, int y, float dx, float dy) {
      const float angle = std::atan2(dy, dx) + phase;
      const float outline = 1 + 0.2F * std::sin(3 * angle) + 0.1F * std::sin(7 * angle + phase);
      if (length(dx, dy) + 1.5F * uniform(random) < blob.radius * outline) pixel(x, y) = 255;
    });
  }
  // A fleck is a hole in a blob, and a speck elsewhere.
  for (int i = 0; i < flecks; ++i) {
    const Spot fleck = anywhere(0.6F + 2 * uniform(random));
    const std::uint8_t other = ~pixel(std::min(static_cast<int>(fleck.x), size.width - 1),
                                      std::min(static_cast<int>(fleck.y), size.height - 1));
    for_pixels_near(fleck, 1, size, [&](int x, int y, float dx, float dy) {
      if (length(dx, dy) < fleck.radius) pixel(x, y) = other;
    });
  }
}

}  // namespace kernelscope::scenes
