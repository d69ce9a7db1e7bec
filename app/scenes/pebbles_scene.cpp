// Draws the pebbles. Their bands fade in and out about Canny's default thresholds, which makes the
// chains of weak edges that hysteresis has to follow in a photograph.
#include <array>

#include "app/scenes/scene_parts.hpp"
#include "app/scenes/scenes.hpp"

namespace kernelscope::scenes {
namespace {

constexpr Packing pebble_packing{.most = 90, .first_radius = 0.135F, .gap = 0.004F};
constexpr io::Color sand{50, 54, 64};
constexpr std::array<io::Color, 7> stones = {{{214, 196, 172},
                                              {150, 172, 196},
                                              {212, 150, 122},
                                              {206, 208, 210},
                                              {156, 182, 164},
                                              {216, 178, 122},
                                              {182, 160, 178}}};

// Smooth, from -1 to 1, with a hill or a hollow about every 1 in x and y.
class Noise {
 public:
  explicit Noise(std::uint32_t seed) {
    std::mt19937 random(seed);
    for (float& height : heights_) height = 2 * uniform(random) - 1;
  }

  [[nodiscard]] float at(unsigned column, unsigned row) const {
    return heights_[(column * 0x9E3779B1U ^ row * 0x85EBCA77U) * 0xC2B2AE3DU >> (32 - bits)];
  }

  [[nodiscard]] float operator()(float x, float y) const {
    const auto column = static_cast<int>(std::floor(x));
    const auto row = static_cast<int>(std::floor(y));
    const auto ease = [](float t) { return t * t * (3 - 2 * t); };
    const auto between = [](float a, float b, float t) { return a + (b - a) * t; };
    const float across = ease(x - static_cast<float>(column));
    return between(between(at(column, row), at(column + 1, row), across),
                   between(at(column, row + 1), at(column + 1, row + 1), across),
                   ease(y - static_cast<float>(row)));
  }

 private:
  static constexpr unsigned bits = 12;
  std::array<float, 1U << bits> heights_{};
};

// A lumpy oval. Its own coordinates u and v are in radii, along it and across.
struct Pebble {
  Spot spot;
  float slimness;  // its length over its width
  float taper;
  float shift;  // to a part of the noise of its own

  [[nodiscard]] float u(float dx, float dy) const {
    return (dx * spot.cosine + dy * spot.sine) / spot.radius;
  }
  [[nodiscard]] float v(float dx, float dy) const {
    return (dy * spot.cosine - dx * spot.sine) / spot.radius;
  }

  // 0 at the centre and 1 on the outline, which stays within the spot.
  [[nodiscard]] float outwards(float dx, float dy) const {
    const float along = u(dx, dy);
    const float across = v(dx, dy) * slimness * (1 + taper * along) + 0.4F * taper * along * along;
    return std::max(length(along, across), length(dx, dy) / spot.radius);
  }
};

std::vector<Pebble> pebbles_in(const std::vector<Spot>& spots, std::uint32_t seed) {
  std::mt19937 random(seed + 1);
  std::vector<Pebble> pebbles(spots.size());
  for (std::size_t i = 0; i < spots.size(); ++i) {
    pebbles[i] = {spots[i], 1.12F + 0.3F * uniform(random), 0.3F * uniform(random) - 0.15F,
                  200 * uniform(random)};
  }
  return pebbles;
}

void paint_sand(io::Picture& picture, const Noise& noise) {
  const float unit = unit_of(picture.size);
  std::fill_n(picture.pixels.data(), picture.pixels.size(), 0);
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x) {
      const auto column = static_cast<float>(x);
      const auto row = static_cast<float>(y);
      const float drift = noise(4 * column / unit, 6 * row / unit);
      const float grain = 0.3F * noise(0.35F * column, 0.35F * row) + 0.1F * noise.at(x, y);
      mix(picture, x, y, sand, 1 + 0.16F * drift + grain, 1);
    }
  }
}

void paint_shade(io::Picture& picture, const Pebble& pebble) {
  const float drop = 0.11F * pebble.spot.radius;
  for_pixels_near(pebble.spot, 1.4F, picture.size, [&](int x, int y, float dx, float dy) {
    const float depth = (1.2F - pebble.outwards(dx - 0.7F * drop, dy - drop)) / 0.35F;
    if (depth > 0) mix(picture, x, y, {}, 0, 0.7F * std::min(depth * depth, 1.0F));
  });
}

// From -1 to 1, with a step a few pixels wide between one band and the next.
float band_at(const Pebble& pebble, float u, float v, const Noise& noise) {
  const float warp =
      0.16F * noise(1.5F * u + pebble.shift, 1.5F * v) + 0.02F * noise(9 * u + pebble.shift, 9 * v);
  const float layer = noise(7 * (u + 0.3F * v + 0.3F * v * v + warp), pebble.shift);
  return std::clamp(layer * pebble.spot.radius, -1.0F, 1.0F);
}

void paint_pebble(io::Picture& picture, const Pebble& pebble, io::Color stone, const Noise& noise) {
  const float radius = pebble.spot.radius;
  for_pixels_near(pebble.spot, 1, picture.size, [&](int x, int y, float dx, float dy) {
    const float outwards = pebble.outwards(dx, dy);
    const float cover = std::min(0.5F + (1 - outwards) * radius, 1.0F);
    if (cover <= 0) return;
    const float u = pebble.u(dx, dy);
    const float v = pebble.v(dx, dy);
    const float dome = std::sqrt(std::max(1 - outwards * outwards, 0.0F));
    const float light = 0.8F + 0.15F * dome - (0.05F * dx + 0.08F * dy) / radius;
    const float contrast = 0.1F + 0.09F * noise(8 * u, 8 * v + pebble.shift);
    const float mottling =
        0.07F * noise(0.25F * dx + pebble.shift, 0.25F * dy) + 0.04F * noise.at(x, y);
    const float tone = 1 + contrast * band_at(pebble, u, v, noise) + mottling;
    mix(picture, x, y, stone, std::min(light * tone, 1.17F), cover);
  });
}

}  // namespace

io::Picture pebbles_picture(Size size, std::uint32_t seed) {
  io::Picture picture;
  picture.reshape(size, Channels::rgb);
  const Noise noise(seed);
  paint_sand(picture, noise);
  const std::vector<Pebble> pebbles = pebbles_in(pack(size, seed, pebble_packing), seed);
  for (const Pebble& pebble : pebbles) paint_shade(picture, pebble);
  for (std::size_t i = 0; i < pebbles.size(); ++i) {
    paint_pebble(picture, pebbles[i], stones[i % stones.size()], noise);
  }
  return picture;
}

io::Mask pebbles_mask(Size size, std::uint32_t seed) {
  const std::vector<Spot> spots = pack(size, seed, pebble_packing);
  const std::vector<Pebble> pebbles = pebbles_in(spots, seed);
  return mask_of(spots, size, [&](std::size_t i, float dx, float dy) {
    return pebbles[i].outwards(dx, dy) < 1;
  });
}

}  // namespace kernelscope::scenes
