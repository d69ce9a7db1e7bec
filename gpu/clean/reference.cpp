// Clean, by definition: number the components, count each one's pixels, and keep some.
#include <map>
#include <span>

#include "gpu/clean/id_job.hpp"
#include "gpu/components/reference_flood.hpp"

namespace kernelscope::detail::clean {
namespace {

struct Scratch {
  explicit Scratch(Arena& arena)
      : between(arena.take_plane<u8>()), labels(arena.take_plane<u32>()) {}

  Plane<u8> between;
  Plane<u32> labels;
};

struct Component {
  u32 area = 0;
  bool is_decided_by_border = false;
  bool is_kept = false;
};

void run_pass(const Pass& pass, Plane<u32> labels) {
  const u32 count = components::flood_components(
      labels, pass.diagonals, [&](int x, int y) { return components::id_if(pass.takes(x, y)); });
  std::vector<Component> components(count + std::size_t{1});
  for (int y = 0; y < labels.height; ++y) {
    for (int x = 0; x < labels.width; ++x) {
      Component& own = components[labels(x, y)];
      ++own.area;
      own.is_decided_by_border |= pass.decides(x, y);
    }
  }

  Component* largest = nullptr;
  for (u32 number = 1; number <= count; ++number) {
    Component& own = components[number];
    own.is_kept =
        own.is_decided_by_border ? pass.at_border == AtBorder::kept : own.area > pass.most_dropped;
    if (own.is_kept && (largest == nullptr || own.area > largest->area)) largest = &own;
  }

  for (int y = 0; y < labels.height; ++y) {
    for (int x = 0; x < labels.width; ++x) {
      const Component& own = components[labels(x, y)];
      pass.to(x, y) = pass.pixel(pass.only_largest ? &own == largest : own.is_kept);
    }
  }
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<Scratch>();
  job.each_pass(scratch.between, [&](const Pass& pass) { run_pass(pass, scratch.labels); });
}

// The regions of the objects' ids, or those of the background.
struct Regions {
  Regions(const IdPass& pass, bool of_objects)
      : numbers(pass.from.plane.size().pixels()),
        at{numbers.data(), pass.from.plane.width, pass.from.plane.height,
           pass.from.plane.width * sizeof(u32)} {
    all.resize(1 + components::flood_components(
                       at, (pass.params.connectivity == 8) == of_objects, [&](int x, int y) {
                         return components::id_if(pass.is_object(pass.from(x, y)) == of_objects,
                                                  of_objects ? pass.from(x, y) : 0);
                       }));
    each_pixel([&](int x, int y) {
      ++all[at(x, y)].area;
      all[at(x, y)].is_decided_by_border |= pass.is_on_border(x, y);
    });
  }

  void each_pixel(auto visit) const {
    for (int y = 0; y < at.height; ++y) {
      for (int x = 0; x < at.width; ++x) visit(x, y);
    }
  }

  std::vector<u32> numbers;
  Plane<u32> at;
  std::vector<Component> all;
};

void fill_holes(const IdPass& pass) {
  const Regions objects(pass, true);
  const Regions gaps(pass, false);
  std::vector<std::map<u32, u32>> touched(gaps.all.size());  // the objects, with their ids
  gaps.each_pixel([&](int x, int y) {
    for (int cell = 0; cell < 9 && gaps.at(x, y) != 0; ++cell) {
      const int i = x + cell % 3 - 1;
      const int j = y + cell / 3 - 1;
      if (objects.at.contains(i, j) && objects.at(i, j) != 0 &&
          (pass.params.connectivity == 4 || i == x || j == y))
        touched[gaps.at(x, y)][objects.at(i, j)] = pass.from(i, j);
    }
  });
  gaps.each_pixel([&](int x, int y) {
    const Component& gap = gaps.all[gaps.at(x, y)];
    const auto& around = touched[gaps.at(x, y)];
    const bool is_filled =
        around.size() == 1 && !gap.is_decided_by_border && gap.area <= pass.params.holes;
    pass.write(x, y, is_filled ? around.begin()->second : pass.from(x, y));
  });
}

void remove_objects(const IdPass& pass) {
  Regions objects(pass, true);
  const Component* largest = nullptr;
  for (Component& own : std::span(objects.all).subspan(1)) {
    own.is_kept =
        own.area > pass.params.specks && !(pass.params.clear_border && own.is_decided_by_border);
    if (own.is_kept && (largest == nullptr || own.area > largest->area)) largest = &own;
  }
  objects.each_pixel([&](int x, int y) {
    const Component& own = objects.all[objects.at(x, y)];
    const bool stays =
        objects.at(x, y) == 0 || (pass.params.keep_largest ? &own == largest : own.is_kept);
    pass.write(x, y, stays ? pass.from(x, y) : pass.background);
  });
}

void run_ids(const IdJob& job, const Context& /*context*/) {
  job.each_pass([](const IdPass& pass) { pass.fills ? fill_holes(pass) : remove_objects(pass); });
}

}  // namespace

Rung reference() {
  return {{.memory = Memory::host,
           .summary = "The definition: number the components, count their pixels, and keep some."},
          run,
          reserve<Scratch>,
          run_ids};
}

}  // namespace kernelscope::detail::clean
