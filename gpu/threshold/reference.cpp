// Threshold, by definition: compare each pixel with the level, or with its window's rounded mean.
#include <vector>

#include "gpu/levels/otsu.hpp"
#include "gpu/threshold/job.hpp"

namespace kernelscope::detail::threshold {
namespace {

using namespace levels;

// A window's sum is that of its rows' sums, each a difference of two running sums.
std::vector<int> row_sums(Plane<const u8> gray, int radius) {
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

void cut_at_means(const Job& job) {
  const auto [width, height] = job.gray.size();
  const std::vector<int> rows = row_sums(job.gray, job.radius);
  const int area = (2 * job.radius + 1) * (2 * job.radius + 1);
  for (int y = 0; y < height; ++y) {
    std::vector<int> sums(width);
    for (int j = -job.radius; j <= job.radius; ++j) {
      const int* row = &rows[std::size_t{1} * repeat(y + j, height) * width];
      for (int x = 0; x < width; ++x) sums[x] += row[x];
    }
    for (int x = 0; x < width; ++x) {
      const int mean = (sums[x] + area / 2) / area;
      job.mask(x, y) = job.mask_of(job.gray(x, y) > mean - job.offset);
    }
  }
}

void run(const Job& job, const Context& /*context*/) {
  const int level = *job.used_level = job.otsu ? otsu_threshold(job.gray) : job.level;
  if (job.radius > 0) return cut_at_means(job);
  for (int y = 0; y < job.gray.height; ++y) {
    for (int x = 0; x < job.gray.width; ++x) job.mask(x, y) = job.mask_of(job.gray(x, y) > level);
  }
}

}  // namespace

Rung<Job> reference() {
  return {{.memory = Memory::host,
           .summary = "The definition: compare each pixel with the level, or its window's mean."},
          run};
}

}  // namespace kernelscope::detail::threshold
