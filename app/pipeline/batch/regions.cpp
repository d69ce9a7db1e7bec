#include "app/pipeline/batch/regions.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "app/io/id_types.hpp"

namespace kernelscope::pipeline {
namespace {

constexpr std::uint32_t no_region = UINT32_MAX;

// Equal ids side by side.
struct Run {
  int first;
  int last;
  std::uint32_t id;
  std::uint32_t region = no_region;
};

// Union-find whose roots hold the boxes. The earlier of two regions is the root of both.
class Regions {
 public:
  // Joins the run to the regions that it touches in the row above, or starts a new one.
  void add(Run& run, int y, std::span<const Run> touched) {
    for (const Run& above : touched) {
      if (above.id != run.id) continue;
      run.region = run.region == no_region ? root_of(above.region) : join(run.region, above.region);
    }
    const Box box{run.id, run.first, y, run.last, y, std::uint32_t(run.last - run.first + 1)};
    if (run.region != no_region) return grow(boxes_[run.region], box);
    run.region = static_cast<std::uint32_t>(parents_.size());
    parents_.push_back(run.region);
    boxes_.push_back(box);
  }

  [[nodiscard]] std::vector<Box> boxes() const {
    std::vector<Box> roots;
    for (std::size_t i = 0; i < parents_.size(); ++i) {
      if (parents_[i] == i) roots.push_back(boxes_[i]);
    }
    std::ranges::stable_sort(roots, {}, &Box::id);
    return roots;
  }

 private:
  static void grow(Box& box, const Box& part) {
    box = {box.id,
           std::min(box.x0, part.x0),
           std::min(box.y0, part.y0),
           std::max(box.x1, part.x1),
           std::max(box.y1, part.y1),
           box.area + part.area};
  }

  std::uint32_t root_of(std::uint32_t region) {
    while (parents_[region] != region) {
      parents_[region] = parents_[parents_[region]];
      region = parents_[region];
    }
    return region;
  }

  std::uint32_t join(std::uint32_t a, std::uint32_t b) {
    const auto [earlier, later] = std::minmax({root_of(a), root_of(b)});
    if (earlier != later) {
      parents_[later] = earlier;
      grow(boxes_[earlier], boxes_[later]);
    }
    return earlier;
  }

  std::vector<std::uint32_t> parents_;
  std::vector<Box> boxes_;
};

template <class Id>
void find_runs(const Id* row, int width, const BoxesParams& params, std::vector<Run>& runs) {
  runs.clear();
  for (int first = 0, last = 0; first < width; first = ++last) {
    while (last + 1 < width && row[last + 1] == row[first]) ++last;
    if (std::cmp_less(row[first], 0)) continue;
    const std::uint32_t id = static_cast<std::make_unsigned_t<Id>>(row[first]);
    if (id != params.background) runs.push_back({first, last, id});
  }
}

}  // namespace

std::vector<Box> region_boxes(HostIdView ids, const BoxesParams& params, int connectivity) {
  const int reach = connectivity == 8 ? 1 : 0;
  Regions regions;
  std::vector<Run> above;
  std::vector<Run> runs;
  for (int y = 0; y < ids.height; ++y) {
    io::visit_ids(ids, [&](auto view) { find_runs(view.row(y), view.width, params, runs); });
    auto from = above.begin();
    for (Run& run : runs) {
      from = std::find_if(from, above.end(),
                          [&](const Run& r) { return r.last >= run.first - reach; });
      const auto to =
          std::find_if(from, above.end(), [&](const Run& r) { return r.first > run.last + reach; });
      regions.add(run, y, {from, to});
    }
    std::swap(above, runs);
  }
  return regions.boxes();
}

}  // namespace kernelscope::pipeline
