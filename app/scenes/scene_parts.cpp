#include "app/scenes/scene_parts.hpp"

#include <numbers>

namespace kernelscope::scenes {

std::vector<Spot> pack(Size size, std::uint32_t seed, Packing packing) {
  std::mt19937 random(seed);
  const float unit = unit_of(size);
  const float gap = std::max(packing.gap * unit, 2.0F);

  std::vector<Spot> spots;
  float radius = packing.first_radius * unit;
  for (int attempt = 0; attempt < 20000 && spots.size() < packing.most; ++attempt) {
    const float margin = radius + 0.025F * unit;
    const float x = margin + uniform(random) * (static_cast<float>(size.width) - 2 * margin);
    const float y = margin + uniform(random) * (static_cast<float>(size.height) - 2 * margin);
    if (std::ranges::any_of(spots, [&](const Spot& other) {
          return length(other.x - x, other.y - y) < other.radius + radius + gap;
        })) {
      radius = std::max(radius * 0.9995F, 0.012F * unit);
      continue;
    }
    const float angle = 2 * std::numbers::pi_v<float> * uniform(random);
    spots.push_back({x, y, radius, std::cos(angle), std::sin(angle)});
    radius *= 0.975F;
  }
  return spots;
}

}  // namespace kernelscope::scenes
