#include "app/pipeline/compare.hpp"

#include <fmt/format.h>

#include <cstring>

namespace kernelscope::pipeline {
namespace {

std::uint32_t value_at(const Raster& raster, int x, int y) {
  std::uint32_t value = 0;
  const std::size_t bytes = raster.pixel_bytes();
  std::memcpy(&value, raster.row(y) + x * bytes, bytes);
  return value;
}

std::string describe(const Box* box) {
  if (box == nullptr) return "no box";
  return fmt::format("({}, {}) to ({}, {}) with area {}", box->x0, box->y0, box->x1, box->y1,
                     box->area);
}

void summarise(Difference& difference, std::string_view one, std::string_view many) {
  if (!difference.any()) return;
  difference.description = fmt::format("{} {}, first at row {}, column {}: {}", difference.count,
                                       difference.count == 1 ? one : many, difference.row,
                                       difference.column, difference.description);
}

}  // namespace

Answer download_answer(Chain& chain) {
  Answer answer;
  if (chain.settings().operation == Operation::boxes) {
    answer.boxes = chain.boxes();
    return answer;
  }
  answer.pixels.copy_from(chain.output(), chain.stream());
  chain.wait();
  if (chain.settings().operation == Operation::label) answer.labels = chain.label_summary();
  return answer;
}

Answer compute_answer(Chain& chain, const Settings& settings, detail::LaunchObserver* observer) {
  chain.prepare(settings);
  chain.poison_output();
  chain.run_operation(observer);
  return download_answer(chain);
}

Answer reference_answer(Chain& chain, Settings settings) {
  settings.version = "reference";
  settings.block.reset();
  settings.user_kernel.reset();
  return compute_answer(chain, settings);
}

Difference compare(const Raster& actual, const Raster& expected) {
  if (actual.size != expected.size || actual.pixel_bytes() != expected.pixel_bytes()) {
    throw ArgumentError("images of different sizes or types cannot be compared");
  }
  Difference difference;
  for (int y = 0; y < actual.size.height; ++y) {
    if (std::memcmp(actual.row(y), expected.row(y), actual.row_bytes()) == 0) continue;
    for (int x = 0; x < actual.size.width; ++x) {
      const std::uint32_t got = value_at(actual, x, y);
      const std::uint32_t wanted = value_at(expected, x, y);
      if (got == wanted) continue;
      if (!difference.any()) difference = {0, y, x, fmt::format("{}, not {}", got, wanted)};
      ++difference.count;
    }
  }
  summarise(difference, "pixel differs", "pixels differ");
  return difference;
}

Difference compare(const std::vector<Box>& actual, const std::vector<Box>& expected) {
  Difference difference;
  auto next_got = actual.begin();
  auto next_wanted = expected.begin();
  while (next_got != actual.end() || next_wanted != expected.end()) {
    const bool only_got = next_wanted == expected.end() ||
                          (next_got != actual.end() && next_got->id < next_wanted->id);
    const bool only_wanted =
        !only_got && (next_got == actual.end() || next_wanted->id < next_got->id);
    const Box* got = only_wanted ? nullptr : &*next_got++;
    const Box* wanted = only_got ? nullptr : &*next_wanted++;
    if (!only_got && !only_wanted && *got == *wanted) continue;
    if (!difference.any()) {
      const Box& box = only_got ? *got : *wanted;
      difference = {0, box.y0, box.x0,
                    fmt::format("id {} has {}, not {}", box.id, describe(got), describe(wanted))};
    }
    ++difference.count;
  }
  summarise(difference, "box differs", "boxes differ");
  return difference;
}

Difference compare(const Answer& actual, const Answer& expected) {
  if (expected.pixels.raster().empty()) return compare(actual.boxes, expected.boxes);
  Difference difference = compare(actual.pixels.raster(), expected.pixels.raster());
  if (difference.any() || actual.labels == expected.labels) return difference;
  return {.count = 1,
          .description = fmt::format("it reports {} labels at threshold {}, not {} at {}",
                                     actual.labels.count, actual.labels.threshold,
                                     expected.labels.count, expected.labels.threshold)};
}

}  // namespace kernelscope::pipeline
