// Watershed, by definition: every pixel in its turn from the highest down, and every touching pair.
#include <algorithm>
#include <vector>

#include "gpu/nearest/plain_passes.hpp"
#include "gpu/watershed/job.hpp"
#include "gpu/watershed/rules.hpp"

namespace kernelscope::detail::watershed {
namespace {

void run(const Job& job, const Context& context) {
  const int width = job.mask.width;
  std::vector<u32> squares(context.image.pixels());
  context.scratch<nearest::PlainPasses>().run(
      job.mask, Plane<u32>{squares.data(), width, job.mask.height, width * sizeof(u32)});
  const auto is_higher = [&](int a, int b) {
    return squares[a] != squares[b] ? squares[a] > squares[b] : a < b;
  };
  std::vector<int> pixels;
  for (int pixel = 0; pixel < std::ssize(squares); ++pixel) {
    if (squares[pixel] != 0) pixels.push_back(pixel);
  }
  std::ranges::sort(pixels, is_higher);

  // A group's root is its highest peak.
  std::vector<int> parents(squares.size());
  const auto root_of = [&](int pixel) {
    while (parents[pixel] != pixel) pixel = parents[pixel] = parents[parents[pixel]];
    return pixel;
  };
  std::vector<int> higher;
  for (const int pixel : pixels) {
    higher.clear();
    for (int y = pixel / width - 1; y <= pixel / width + 1; ++y) {
      for (int x = pixel % width - 1; x <= pixel % width + 1; ++x) {
        if (job.mask.contains(x, y) && is_higher(y * width + x, pixel))
          higher.push_back(y * width + x);
      }
    }
    std::ranges::sort(higher, is_higher);
    parents[pixel] = higher.empty() ? pixel : higher.front();
    for (const int other : higher) {
      const auto [high, low] = std::minmax({root_of(pixel), root_of(other)}, is_higher);
      if (is_shallow(squares[low], squares[pixel], job.tolerance)) parents[low] = high;
    }
  }

  std::vector<u32> numbers(squares.size());
  u32 count = 0;
  for (int pixel = 0; pixel < std::ssize(squares); ++pixel) {
    u32& label = job.labels(pixel % width, pixel / width) = 0;
    if (squares[pixel] == 0) continue;
    u32& number = numbers[root_of(pixel)];
    if (number == 0) number = ++count;
    label = number;
  }
  *job.counts = count;
}

}  // namespace

Rung reference() {
  return {{.memory = Memory::host,
           .summary = "The definition: sort the pixels, and join them from the highest down."},
          run,
          reserve<nearest::PlainPasses>};
}

}  // namespace kernelscope::detail::watershed
