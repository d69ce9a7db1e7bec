// Measure, by definition: every pixel adds to the sums of its id.
#include <map>

#include "gpu/measure/job.hpp"

namespace kernelscope::detail::measure {
namespace {

void run(const Job& job, const Context& context) {
  std::map<u32, std::pair<Box, Sums>> found;
  for (int y = 0; y < context.image.height; ++y) {
    for (int x = 0; x < context.image.width; ++x) {
      if (!job.has_object(x, y)) continue;
      const u32 id = job.ids(x, y);
      auto& [box, sums] = found.try_emplace(id, Box{id, x, y, x, y, 0}, no_sums).first->second;
      box = {id, std::min(box.x0, x), box.y0, std::max(box.x1, x), y, box.area + 1};
      add(sums, job.sums_of_pixel(x, y));
    }
  }

  *job.count = static_cast<u32>(found.size());
  if (found.size() > job.capacity) return;
  u32 row = 0;
  for (const auto& [id, object] : found) {
    std::tie(job.boxes[row], job.sums[row]) = object;
    ++row;
  }
}

}  // namespace

Rung reference() {
  return {{.memory = Memory::host,
           .summary = "The definition: every pixel adds to the sums of its id."},
          run};
}

}  // namespace kernelscope::detail::measure
