// Draws the shapes from their signed distances.
#include "app/scenes/scenes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "app/scenes/scene_parts.hpp"

namespace kernelscope::scenes {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr Packing packing{.most = 48, .first_radius = 0.115F, .gap = 0.018F};
constexpr float shadow_reach = 1.3F;  // in radii

enum class Kind : std::uint8_t { disc, tile, star, ring, triangle, capsule, hexagon, cross, moon };
constexpr std::size_t kinds = 9;

constexpr std::array<io::Color, 7> paints = {{{255, 138, 116},
                                              {96, 214, 200},
                                              {255, 206, 96},
                                              {132, 180, 255},
                                              {170, 224, 124},
                                              {208, 162, 255},
                                              {255, 164, 200}}};

struct Shape : Spot {
  Kind kind;
};

float rounded_box(float x, float y, float half_width, float half_height, float corner) {
  const float dx = std::abs(x) - half_width + corner;
  const float dy = std::abs(y) - half_height + corner;
  return length(std::max(dx, 0.0F), std::max(dy, 0.0F)) + std::min(std::max(dx, dy), 0.0F) - corner;
}

// Points at radius 1 with valleys between them at `valley`; a polygon if those lie on its sides.
float star(float x, float y, float points, float valley) {
  const float sector = pi / points;
  const float angle = std::abs(std::remainder(std::atan2(y, x), 2 * sector));
  const float side_x = valley * std::cos(sector) - 1;
  const float side_y = valley * std::sin(sector);
  const float radius = length(x, y);
  return ((radius * std::cos(angle) - 1) * side_y - radius * std::sin(angle) * side_x) /
         length(side_x, side_y);
}

// Negative inside. Every shape fits the unit circle.
float unit_distance(Kind kind, float x, float y) {
  switch (kind) {
    case Kind::disc:
      return length(x, y) - 0.9F;
    case Kind::tile:
      return rounded_box(x, y, 0.74F, 0.74F, 0.2F);
    case Kind::star:
      return star(x, y, 5, 0.52F);
    case Kind::ring:
      return std::abs(length(x, y) - 0.74F) - 0.22F;
    case Kind::triangle:
      return star(x, y, 3, 0.5F);
    case Kind::capsule:
      return rounded_box(x, y, 1, 0.46F, 0.46F);
    case Kind::hexagon:
      return star(x, y, 6, std::numbers::sqrt3_v<float> / 2);
    case Kind::cross:
      return std::min(rounded_box(x, y, 0.95F, 0.3F, 0.12F), rounded_box(y, x, 0.95F, 0.3F, 0.12F));
    case Kind::moon:
      return std::max(length(x, y) - 0.95F, 0.7F - length(x - 0.55F, y));
  }
  return 1;
}

// In pixels, from an offset to the shape's centre.
float distance(const Shape& shape, float dx, float dy) {
  const float x = (dx * shape.cosine + dy * shape.sine) / shape.radius;
  const float y = (dy * shape.cosine - dx * shape.sine) / shape.radius;
  return unit_distance(shape.kind, x, y) * shape.radius;
}

Shape shape_at(const std::vector<Spot>& spots, std::size_t index, std::uint32_t seed) {
  return {spots[index], static_cast<Kind>((index + seed) % kinds)};
}

void paint_ground(io::Picture& picture) {
  for (int y = 0; y < picture.size.height; ++y) {
    const float v = static_cast<float>(y) / static_cast<float>(picture.size.height);
    std::uint8_t* out = picture.row(y);
    for (int x = 0; x < picture.size.width; ++x) {
      const float u = static_cast<float>(x) / static_cast<float>(picture.size.width);
      const float glow = 1 - ((u - 0.35F) * (u - 0.35F) + (v - 0.25F) * (v - 0.25F));
      *out++ = static_cast<std::uint8_t>(12 + 22 * glow + 10 * u);
      *out++ = static_cast<std::uint8_t>(14 + 34 * glow);
      *out++ = static_cast<std::uint8_t>(28 + 48 * glow);
    }
  }
}

void paint_shadow(io::Picture& picture, const Shape& shape) {
  const float drop = 0.06F * shape.radius;
  for_pixels_near(shape, shadow_reach, picture.size, [&](int x, int y, float dx, float dy) {
    const float depth = 0.5F - distance(shape, dx - drop / 2, dy - drop) / (3 * drop);
    if (depth > 0) mix(picture, x, y, {}, 0, 0.45F * std::min(depth * depth, 1.0F));
  });
}

void paint_shape(io::Picture& picture, const Shape& shape, io::Color paint) {
  for_pixels_near(shape, 1, picture.size, [&](int x, int y, float dx, float dy) {
    const float cover = std::min(0.5F - distance(shape, dx, dy), 1.0F);
    const float light = 0.88F - (0.06F * dx + 0.1F * dy) / (shape.radius + 1);
    if (cover > 0) mix(picture, x, y, paint, light, cover);
  });
}

}  // namespace

io::Picture shapes_picture(Size size, std::uint32_t seed) {
  io::Picture picture;
  picture.reshape(size, Channels::rgb);
  paint_ground(picture);
  const std::vector<Spot> spots = pack(size, seed, packing);
  for (std::size_t i = 0; i < spots.size(); ++i) paint_shadow(picture, shape_at(spots, i, seed));
  for (std::size_t i = 0; i < spots.size(); ++i) {
    paint_shape(picture, shape_at(spots, i, seed), paints[i % paints.size()]);
  }
  return picture;
}

io::Mask shapes_mask(Size size, std::uint32_t seed) {
  const std::vector<Spot> spots = pack(size, seed, packing);
  return mask_of(spots, size, [&](std::size_t i, float dx, float dy) {
    return distance(shape_at(spots, i, seed), dx, dy) < 0;
  });
}

}  // namespace kernelscope::scenes
