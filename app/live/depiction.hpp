// How the output of a user's operation is shown, whatever its type.
#pragma once

#include <optional>
#include <vector>

#include "app/live/layer.hpp"

namespace kernelscope::live {

struct Levels {
  double black = 0;
  double white = 0;
};

// A curve for each channel of an array. In a long one, a point is the item of its stretch that is
// furthest from 0, so that no peak is lost.
struct Plot {
  static constexpr int most_points = 2048;

  int items_per_point = 1;
  std::vector<std::vector<double>> curves = {};
};

struct Depiction {
  Layer picture = {};                 // of 8 bits; null for an array
  std::optional<Levels> levels = {};  // if it had more: the least and the greatest finite value
  Plot plot = {};
};

// The output lies on the host.
Depiction depict(const Layer& output, bool is_array);

}  // namespace kernelscope::live
