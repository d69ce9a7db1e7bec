// What Canny sees before its thresholds, which the fused versions never write down. views.glsl
// colours the same cells.
#include <array>
#include <cmath>

#include "gpu/canny/rules.hpp"
#include "gpu/presentation/inspect.cuh"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail::canny {
namespace {

enum class Shown : u8 { magnitude, direction, candidates };

constexpr int magnitudes_per_bin = 4;

//   26        25       24   23                          0
//   [maximum] [direction]   [ magnitude, squared for L2 ]
struct Cell {
  static constexpr int direction_shift = 24;
  static constexpr int maximum_shift = 26;
  u32 bits;

  [[nodiscard]] __host__ __device__ int magnitude() const {
    return static_cast<int>(bits & ((1U << direction_shift) - 1));
  }
  // In the units of the sliders.
  [[nodiscard]] __host__ __device__ float length(bool l2) const {
    return l2 ? sqrtf(static_cast<float>(magnitude())) : static_cast<float>(magnitude());
  }
  [[nodiscard]] __host__ __device__ bool is_maximum() const { return (bits >> maximum_shift) != 0; }
};

__host__ __device__ Cell cell_at(Plane<const u8> gray, int x, int y, bool l2) {
  const Gradient gradient = repeated_gradient(gray, x, y);
  const int own = magnitude(gradient, l2);
  const Direction along = direction(gradient);
  const auto magnitude_at = [&](int i, int j) {
    return gray.contains(x + i, y + j) ? magnitude(repeated_gradient(gray, x + i, y + j), l2) : 0;
  };
  // Both neighbours come first, so that a warp works them out once and not for each direction.
  const int slant = along == Direction::rising ? -1 : 1;
  const int across = along == Direction::vertical ? 0 : slant;
  const int down = along == Direction::horizontal ? 0 : 1;
  const int before = own > 0 ? magnitude_at(-across, -down) : 0;
  const int after = own > 0 ? magnitude_at(across, down) : 0;
  const bool maximum = is_maximum(
      own, along, [&](int i, int j) { return i == across && j == down ? after : before; });
  return {static_cast<u32>(own) | static_cast<u32>(along) << Cell::direction_shift |
          static_cast<u32>(maximum) << Cell::maximum_shift};
}

// Fills the cells, and counts the magnitudes of the local maxima.
struct FillCell {
  Plane<const u8> gray;
  Plane<u32> cells;
  bool l2;

  __host__ __device__ int operator()(int x, int y) const {
    const Cell cell = cell_at(gray, x, y, l2);
    cells(x, y) = cell.bits;
    return cell.is_maximum() ? static_cast<int>(cell.length(l2)) / magnitudes_per_bin : -1;
  }
};

void fill_cells(const AnyView& input, const AnyView& cells, u32* counts, const Values& values,
                Inspector::Binning /*binning*/, Stream stream) {
  inspect(input, FillCell{plane_of<const u8>(input), plane_of<u32>(cells), values["l2"] != 0},
          counts, stream);
}

std::string text_of(int view, u32 bits, const Values& values) {
  const Cell cell{bits};
  const Thresholds thresholds = thresholds_of(values);
  switch (static_cast<Shown>(view)) {
    case Shown::magnitude:
      return concat(std::round(10.0 * cell.length(thresholds.l2)) / 10);
    case Shown::direction:
      return std::array{"0°", "90°", "45°", "135°"}.at(bits >> Cell::direction_shift & 3U);
    default:
      return std::array{"no", "weak", "strong"}.at(
          state_of(cell.magnitude(), cell.is_maximum(), thresholds));
  }
}

}  // namespace

Inspector inspector() {
  return {.counted = "gradient maxima",
          .bin_width = magnitudes_per_bin,
          .views = {{"magnitude"}, {"direction"}, {"candidates", true}},
          .run = fill_cells,
          .text = text_of};
}

}  // namespace kernelscope::detail::canny
