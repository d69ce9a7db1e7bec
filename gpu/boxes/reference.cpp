// Boxes, by definition: every pixel stretches the box of its id.
#include <algorithm>
#include <map>

#include "gpu/boxes/job.hpp"

namespace kernelscope::detail::boxes {
namespace {

void run(const Job& job, const Context& /*context*/) {
  std::map<u32, Box> found;
  job.ids.typed([&](auto ids) {
    for (int y = 0; y < ids.height; ++y) {
      for (int x = 0; x < ids.width; ++x) {
        const u32 id = ids(x, y);
        if (!job.is_object(id)) continue;
        Box& box = found.try_emplace(id, Box{id, x, y, x, y, 0}).first->second;
        box.x0 = std::min(box.x0, x);
        box.x1 = std::max(box.x1, x);
        box.y1 = y;
        ++box.area;
      }
    }
  });

  *job.count = static_cast<u32>(found.size());
  if (found.size() > job.capacity) return;
  std::ranges::transform(found, job.boxes, [](const auto& entry) { return entry.second; });
}

}  // namespace

Rung reference() {
  return {{.memory = Memory::host,
           .summary = "The definition: every pixel stretches the box of its id."},
          run};
}

}  // namespace kernelscope::detail::boxes
