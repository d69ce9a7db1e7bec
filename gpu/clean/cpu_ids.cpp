// Clean on ids, on one thread of the CPU: a union-find of the runs of one id.
#include <algorithm>
#include <vector>

#include "gpu/clean/id_job.hpp"

namespace kernelscope::detail::clean {
namespace {

template <class Id>
class PixelIds {
 public:
  explicit PixelIds(const IdPass& pass) : pass_(pass), ids_(pass.from.as<Id>()) {
    for (int y = 0; y < ids_.height; ++y) list_row(y);
    each_contact([&](u32 a, u32 b, bool by_corner) {
      if (!pass.are_alike(runs_[a].id, runs_[b].id) ||
          (by_corner && !pass.has_diagonals(runs_[a].id)))
        return;
      const auto [first, later] = std::minmax({root_of(a), root_of(b)});
      if (first == later) return;
      runs_[later].parent = first;
      runs_[first].area += runs_[later].area;
      runs_[first].is_on_border |= runs_[later].is_on_border;
    });
  }

  void fill_holes() {
    each_contact([&](u32 a, u32 b, bool by_corner) {
      if (pass_.is_object(runs_[a].id)) std::swap(a, b);
      if (pass_.is_object(runs_[a].id) || !pass_.is_object(runs_[b].id) ||
          (by_corner && !pass_.has_diagonals(runs_[a].id)))
        return;
      u32& touched = runs_[root_of(a)].touched;
      touched =
          touched == IdPass::no_object || touched == root_of(b) ? root_of(b) : IdPass::several;
    });
    paint([&](const Run& region, Id id) {
      const bool is_filled = region.touched < IdPass::several && !region.is_on_border &&
                             region.area <= pass_.params.holes;
      return is_filled ? runs_[region.touched].id : id;
    });
  }

  void remove_objects() {
    const auto passes = [&](const Run& region) {
      return region.area > pass_.params.specks &&
             !(pass_.params.clear_border && region.is_on_border);
    };
    // Only a root has its region's whole area, and it comes first.
    const Run* largest = nullptr;
    for (u32 run = 0; run < runs_.size(); ++run) {
      const Run& own = runs_[run];
      if (own.parent == run && pass_.is_object(own.id) && passes(own) &&
          (largest == nullptr || own.area > largest->area))
        largest = &own;
    }
    paint([&](const Run& region, Id id) {
      const bool stays =
          !pass_.is_object(id) || (pass_.params.keep_largest ? &region == largest : passes(region));
      return stays ? id : static_cast<Id>(pass_.background);
    });
  }

 private:
  struct Run {
    int end;
    u32 parent;
    u32 area;
    u32 touched;
    Id id;
    bool is_on_border;
  };

  void list_row(int y) {
    const Id* const row = ids_.row(y);
    for (int x = 0, end = 1; x < ids_.width; x = end++) {
      while (end < ids_.width && row[end] == row[x]) ++end;
      runs_.push_back({end, static_cast<u32>(runs_.size()), static_cast<u32>(end - x),
                       IdPass::no_object, row[x], pass_.is_on_border(x, y) || end == ids_.width});
    }
    rows_.push_back(static_cast<u32>(runs_.size()));
  }

  u32 root_of(u32 run) {
    while (runs_[run].parent != run) run = runs_[run].parent = runs_[runs_[run].parent].parent;
    return run;
  }

  // Calls visit(a, b, by_corner) for every two runs that touch.
  void each_contact(auto visit) {
    for (int y = 0; y < ids_.height; ++y) {
      for (u32 run = rows_[y] + 1; run < rows_[y + 1]; ++run) visit(run - 1, run, false);
      if (y == 0) continue;
      for (u32 upper = rows_[y - 1], lower = rows_[y]; lower < rows_[y + 1];) {
        visit(upper, lower, false);
        const int end = std::min(runs_[upper].end, runs_[lower].end);
        if (runs_[upper].end == runs_[lower].end && end < ids_.width) {
          visit(upper, lower + 1, true);
          visit(upper + 1, lower, true);
        }
        upper += runs_[upper].end == end ? 1 : 0;
        lower += runs_[lower].end == end ? 1 : 0;
      }
    }
  }

  void paint(auto id_of) {
    for (int y = 0; y < ids_.height; ++y) {
      Id* const row = const_cast<Id*>(pass_.to.template as<Id>().row(y));
      int x = 0;
      for (u32 run = rows_[y]; run < rows_[y + 1]; x = runs_[run++].end)
        std::fill(row + x, row + runs_[run].end, id_of(runs_[root_of(run)], runs_[run].id));
    }
  }

  const IdPass& pass_;
  Plane<const Id> ids_;
  std::vector<Run> runs_;
  std::vector<u32> rows_ = {0};  // where each starts among the runs
};

}  // namespace

void clean_ids_on_cpu(const IdJob& job, const Context& /*context*/) {
  job.each_pass([](const IdPass& pass) {
    pass.from.typed([&]<class Id>(Plane<const Id> /*ids*/) {
      PixelIds<Id> regions(pass);
      pass.fills ? regions.fill_holes() : regions.remove_objects();
    });
  });
}

}  // namespace kernelscope::detail::clean
