// Canny, by definition: keep the gradient's local maxima, then flood from the strong ones.
#include <utility>
#include <vector>

#include "gpu/canny/rules.hpp"

namespace kernelscope::detail::canny {
namespace {

u8 classify(const Job& job, int x, int y) {
  const auto magnitude_at = [&](int i, int j) {
    return job.gray.contains(x + i, y + j)
               ? magnitude(repeated_gradient(job.gray, x + i, y + j), job.thresholds.l2)
               : 0;
  };
  const Gradient gradient = repeated_gradient(job.gray, x, y);
  const int m = magnitude(gradient, job.thresholds.l2);
  if (m <= job.thresholds.low || !is_maximum(m, direction(gradient), magnitude_at)) return no_edge;
  return m > job.thresholds.high ? strong : weak;
}

// Turns the candidate at (x, y), and all that connect to it, to 255.
void flood(Plane<u8> edges, int seed_x, int seed_y) {
  std::vector<std::pair<int, int>> pending{{seed_x, seed_y}};
  edges(seed_x, seed_y) = 255;
  while (!pending.empty()) {
    const auto [x, y] = pending.back();
    pending.pop_back();
    for (int ny = y - 1; ny <= y + 1; ++ny) {
      for (int nx = x - 1; nx <= x + 1; ++nx) {
        if (edges.contains(nx, ny) && (edges(nx, ny) == weak || edges(nx, ny) == strong)) {
          edges(nx, ny) = 255;
          pending.emplace_back(nx, ny);
        }
      }
    }
  }
}

void run(const Job& job, const Context& /*context*/) {
  const auto each_pixel = [&](auto visit) {
    for (int y = 0; y < job.edges.height; ++y) {
      for (int x = 0; x < job.edges.width; ++x) visit(x, y);
    }
  };
  each_pixel([&](int x, int y) { job.edges(x, y) = classify(job, x, y); });
  each_pixel([&](int x, int y) {
    if (job.edges(x, y) == strong) flood(job.edges, x, y);
  });
  each_pixel([&](int x, int y) {
    if (job.edges(x, y) == weak) job.edges(x, y) = 0;
  });
}

}  // namespace

Rung reference() {
  return {{.memory = Memory::host,
           .summary = "The definition: classify each pixel, then flood from the strong ones."},
          run};
}

}  // namespace kernelscope::detail::canny
