// One scan along the rows meets every border of an object where a run starts, and walks round it
// once. Each step of a walk is one side of one pixel.
#include "app/io/datasets/outlines.hpp"

#include <unordered_map>
#include <utility>

#include "app/io/id_types.hpp"

namespace kernelscope::io {
namespace {

template <class View>
class OutlineTracer {
 public:
  OutlineTracer(View crop, Whole whole)
      : crop_(crop), whole_(whole), marks_(crop.size().pixels()) {}

  // `found_for(id)` is null for an id that is not wanted.
  void scan(const auto& found_for) {
    for (int y = 0; y < crop_.height; ++y) {
      const auto* const row = crop_.row(y);
      for (int x = 0, end = 1; x < crop_.width; x = end++) {
        while (end < crop_.width && row[end] == row[x]) ++end;
        auto* const found = found_for(row[x]);
        if (found == nullptr) continue;
        if ((mark(x, y) & walked) == 0) walk({x, y}, found->outline, found->depth > 0);
        found->depth += ((mark(x, y) & outer_left) != 0 ? 1 : 0) -
                        ((mark(end - 1, y) & outer_right) != 0 ? 1 : 0);
      }
    }
  }

 private:
  // Of a pixel's left and right sides.
  static constexpr std::uint8_t walked = 1;
  static constexpr std::uint8_t outer_left = 2;
  static constexpr std::uint8_t outer_right = 4;

  std::uint8_t& mark(int x, int y) { return marks_[std::size_t{1} * y * crop_.width + x]; }

  // From the pixel's left side, with the object on the right hand.
  void walk(Corner pixel, Outline& outline, bool is_enclosed) {
    const auto id = crop_.row(pixel.y)[pixel.x];
    // The pixel that lies from a corner in that diagonal direction.
    const auto is_object = [&](Corner at, int right, int down) {
      const int x = at.x + (right - 1) / 2;
      const int y = at.y + (down - 1) / 2;
      return x >= 0 && y >= 0 && x < crop_.width && y < crop_.height && crop_.row(y)[x] == id;
    };
    Polygon polygon{{}, is_enclosed};
    sides_.clear();
    int right_turns = 0;
    Corner at{pixel.x, pixel.y + 1};
    Corner step{0, -1};
    do {
      if (step.y < 0) sides_.emplace_back(&(mark(at.x, at.y - 1) |= walked), outer_left);
      if (step.y > 0) sides_.emplace_back(&mark(at.x - 1, at.y), outer_right);
      at = {at.x + step.x, at.y + step.y};
      const int turn = is_object(at, step.x + step.y, step.y - step.x)   ? -1
                       : is_object(at, step.x - step.y, step.y + step.x) ? 0
                                                                         : 1;
      if (turn == 0) continue;
      right_turns += turn;
      step = {-turn * step.y, turn * step.x};
      polygon.corners.push_back({at.x + whole_.left, at.y + whole_.top});
    } while (at.x != pixel.x || at.y != pixel.y + 1 || step.y >= 0);
    // The border of a hole turns the other way.
    if (right_turns < 0) return;
    for (const auto& [marks, side] : sides_) *marks |= side;
    outline.push_back(std::move(polygon));
  }

  View crop_;
  Whole whole_;
  std::vector<std::uint8_t> marks_;
  std::vector<std::pair<std::uint8_t*, std::uint8_t>> sides_;
};

}  // namespace

std::vector<Outline> outlines(HostIdView crop, std::span<const std::uint32_t> ids, Whole whole) {
  struct Found {
    Outline outline;
    int depth = 0;  // how many of its polygons the scan is in
  };
  std::unordered_map<std::int64_t, Found> all;
  for (const std::uint32_t id : ids) all[id];
  visit_ids(crop, [&](auto view) {
    OutlineTracer(view, whole).scan([&](std::int64_t id) {
      const auto found = all.find(id);
      return found == all.end() ? nullptr : &found->second;
    });
  });
  std::vector<Outline> each;
  each.reserve(ids.size());
  for (const std::uint32_t id : ids) each.push_back(std::move(all[id].outline));
  return each;
}

std::vector<Corner> joined(const Outline& outline) {
  std::vector<Corner> path;
  std::vector<Corner> starts;
  for (const auto& [corners, is_enclosed] : outline) {
    // Filling would take what lies inside twice for outside.
    if (is_enclosed) continue;
    if (!starts.empty()) path.push_back(starts.back());
    starts.push_back(corners.front());
    path.insert(path.end(), corners.begin(), corners.end());
  }
  if (starts.size() > 1) path.insert(path.end(), starts.rbegin(), starts.rend() - 1);
  return path;
}

}  // namespace kernelscope::io
