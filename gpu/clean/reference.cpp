// Clean, by definition: number the components, count each one's pixels, and keep some.
#include "gpu/clean/job.hpp"
#include "gpu/components/flood.hpp"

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

}  // namespace

Rung reference() {
  return {{.memory = Memory::host,
           .summary = "The definition: number the components, count their pixels, and keep some."},
          run,
          reserve<Scratch>};
}

}  // namespace kernelscope::detail::clean
