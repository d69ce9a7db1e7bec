// Threshold, by definition: compare each pixel with the level, or with its window's rounded mean.
#include <vector>

#include "gpu/threshold/job.hpp"

namespace kernelscope::detail::threshold {
namespace {

using namespace levels;

// A window's sum is that of its rows' sums, each a difference of two running sums.
template <class Pixel>
std::vector<int> row_sums(Plane<const Pixel> gray, int radius) {
  std::vector<int> sums;
  sums.reserve(gray.size().pixels());
  for (int y = 0; y < gray.height; ++y) {
    std::vector<std::int64_t> running{0};
    for (int x = -radius; x < gray.width + radius; ++x) {
      running.push_back(running.back() + gray(repeat(x, gray.width), y));
    }
    for (int x = 0; x < gray.width; ++x) sums.push_back(running[x + 2 * radius + 1] - running[x]);
  }
  return sums;
}

template <class Pixel>
void cut_at_means(const JobOf<Pixel>& job) {
  const auto [width, height] = job.gray.size();
  const std::vector<int> rows = row_sums(job.gray, job.radius);
  const int area = (2 * job.radius + 1) * (2 * job.radius + 1);
  for (int y = 0; y < height; ++y) {
    std::vector<std::int64_t> sums(width);
    for (int j = -job.radius; j <= job.radius; ++j) {
      const int* row = &rows[std::size_t{1} * repeat(y + j, height) * width];
      for (int x = 0; x < width; ++x) sums[x] += row[x];
    }
    for (int x = 0; x < width; ++x) {
      const std::int64_t mean = (sums[x] + area / 2) / area;
      job.mask(x, y) = job.mask_of(job.gray(x, y) > mean - job.offset_of(0));
    }
  }
}

template <class Pixel>
void run_typed(const JobOf<Pixel>& job, const Context& /*context*/) {
  *job.used_level = job.given_level();
  if constexpr (has_levels<Pixel>) {
    if (job.radius > 0) return cut_at_means(job);
    if (job.finds_level) *job.used_level = job.rule.level_of(job.gray);
  }
  for (int y = 0; y < job.gray.height; ++y) {
    for (int x = 0; x < job.gray.width; ++x) job.mask(x, y) = job.cut_at_level(x, y);
  }
}

void run(const Call& call, const Context& context) {
  with_job(call, [&](const auto& job) { run_typed(job, context); });
}

}  // namespace

Rung reference() {
  return {{.memory = Memory::host,
           .summary = "The definition: compare each pixel with the level, or its window's mean.",
           .depth = Depth::any},
          run,
          nullptr,
          run};
}

}  // namespace kernelscope::detail::threshold
