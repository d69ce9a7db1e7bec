// Connected components by definition, for the references of label and clean.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "gpu/runtime/plane.hpp"

namespace kernelscope::detail::components {

// Scans in raster order, and floods each new component with the next number. Neighbours are joined
// where id_at(x, y) gives both the same id, and none means background. Returns the count.
template <class IdAt>
u32 flood_components(Plane<u32> labels, bool diagonals, IdAt id_at) {
  for (int y = 0; y < labels.height; ++y) std::fill_n(labels.row(y), labels.width, 0);
  u32 count = 0;
  std::vector<std::pair<int, int>> pending;
  const auto claim = [&](int x, int y, u32 id) {
    if (!labels.contains(x, y) || labels(x, y) != 0 || id_at(x, y) != id) return;
    labels(x, y) = count;
    pending.emplace_back(x, y);
  };
  const auto flood = [&](u32 id) {
    while (!pending.empty()) {
      const auto [x, y] = pending.back();
      pending.pop_back();
      for (int j = -1; j <= 1; ++j) {
        for (int i = -1; i <= 1; ++i) {
          if (diagonals || i == 0 || j == 0) claim(x + i, y + j, id);
        }
      }
    }
  };

  for (int y = 0; y < labels.height; ++y) {
    for (int x = 0; x < labels.width; ++x) {
      const std::optional<u32> id = id_at(x, y);
      if (!id || labels(x, y) != 0) continue;
      ++count;
      claim(x, y, *id);
      flood(*id);
    }
  }
  return count;
}

inline std::optional<u32> id_if(bool is_object, u32 id = 1) {
  return is_object ? std::optional(id) : std::nullopt;
}

}  // namespace kernelscope::detail::components
