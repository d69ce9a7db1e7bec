// What Canny sees before its thresholds, which the fused versions never write down.
#pragma once

#include <cmath>

#include "gpu/canny/rules.hpp"

namespace kernelscope::live {

namespace canny = detail::canny;
using detail::u32;
using detail::u8;

// One pixel in 32 bits. shaders/layer.frag reads the same fields.
struct GradientCell {
  u32 bits;

  static constexpr int direction_shift = 24;
  static constexpr int maximum_shift = 26;

  // Squared for L2, like canny::Thresholds.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE int magnitude() const {
    return static_cast<int>(bits & ((1U << direction_shift) - 1));
  }
  // In the units of the sliders.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE float length(bool l2) const {
    return l2 ? sqrtf(static_cast<float>(magnitude())) : static_cast<float>(magnitude());
  }
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool is_maximum() const {
    return (bits >> maximum_shift) != 0;
  }
  [[nodiscard]] canny::Direction direction() const {
    return static_cast<canny::Direction>((bits >> direction_shift) & 3U);
  }
  [[nodiscard]] u8 candidate(const canny::Thresholds& thresholds) const {
    if (!is_maximum() || magnitude() <= thresholds.low) return canny::no_edge;
    return magnitude() > thresholds.high ? canny::strong : canny::weak;
  }
};

KERNELSCOPE_HOST_DEVICE inline GradientCell gradient_cell(detail::Plane<const u8> gray, int x,
                                                          int y, bool l2) {
  const canny::Gradient gradient = canny::repeated_gradient(gray, x, y);
  const int magnitude = canny::magnitude(gradient, l2);
  const canny::Direction along = canny::direction(gradient);
  const auto magnitude_at = [&](int i, int j) {
    return gray.contains(x + i, y + j)
               ? canny::magnitude(canny::repeated_gradient(gray, x + i, y + j), l2)
               : 0;
  };
  // Both neighbours come first, so that a warp works them out once and not for each direction.
  const int slant = along == canny::Direction::rising ? -1 : 1;
  const int across = along == canny::Direction::vertical ? 0 : slant;
  const int down = along == canny::Direction::horizontal ? 0 : 1;
  const int before = magnitude > 0 ? magnitude_at(-across, -down) : 0;
  const int after = magnitude > 0 ? magnitude_at(across, down) : 0;
  const bool maximum = canny::is_maximum(
      magnitude, along, [&](int i, int j) { return i == across && j == down ? after : before; });
  return {static_cast<u32>(magnitude) | static_cast<u32>(along) << GradientCell::direction_shift |
          static_cast<u32>(maximum) << GradientCell::maximum_shift};
}

constexpr int histogram_bins = 512;
constexpr int magnitudes_per_bin = 4;

// Looks at the input of a thresholding stage. With `cells` it fills them and counts the magnitudes
// of the local maxima; without, it counts gray levels.
struct Inspection {
  detail::Plane<const u8> gray;
  detail::Plane<u32> cells;
  bool l2;

  // The pixel's bin, or -1.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE int visit(int x, int y) const {
    if (cells.data == nullptr) return gray(x, y);
    const GradientCell cell = gradient_cell(gray, x, y, l2);
    cells(x, y) = cell.bits;
    return cell.is_maximum() ? static_cast<int>(cell.length(l2)) / magnitudes_per_bin : -1;
  }
};

// Both set `histogram_bins` counts, which lie in the same memory as the pixels.
void inspect_on_host(const Inspection& inspection, u32* counts);
void inspect_on_device(const Inspection& inspection, u32* counts, Stream stream);

}  // namespace kernelscope::live
