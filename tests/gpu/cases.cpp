#include "tests/gpu/cases.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "gpu/runtime/text.hpp"

namespace kernelscope::test {
namespace {

using Named = std::pair<std::string, Pixels>;

Pixels widened(Pixels content, int pixel_bytes) {
  if (content.pixel_bytes == pixel_bytes) return content;
  return paint(
      content.size, [&](int x, int y) { return content.at(x, y) * 0x01010101; }, pixel_bytes);
}

// Each byte becomes the highest of a sample. The others are noise, unless it is 0 or 255.
Pixels deepened(Pixels content, int sample_bytes) {
  if (sample_bytes == 1) return content;
  Pixels deep(content.size, content.pixel_bytes * sample_bytes);
  for (std::size_t i = 0; i < deep.bytes.size(); ++i) {
    const std::uint8_t high = content.bytes[i / sample_bytes];
    const bool is_high = (i + 1) % sample_bytes == 0;
    deep.bytes[i] = is_high || high == 0 || high == 255 ? high : scramble(i, 0, high);
  }
  return deep;
}

Pixels intensity_for(Size size, int bytes) {
  if (bytes <= 2) return noise(size, size.width, bytes);
  // Mostly of a like size, with a few that are huge, infinite or NaN.
  return deepened(paint(size,
                        [](int x, int y) {
                          return scramble(x, y, 0) % 50 > 0 ? 63 + scramble(x, y, 1) % 2 * 128
                                                            : scramble(x, y, 2);
                        }),
                  bytes);
}

// Every lambda has its own type, and so its own lists.
template <class Fill>
const Cases& made_once(Operation operation, bool short_chains, Fill fill) {
  static std::map<std::pair<Operation, bool>, Cases> lists;
  Cases& cases = lists[{operation, short_chains}];
  if (cases.empty()) fill(cases);
  return cases;
}

std::vector<int> each_side_of(std::initializer_list<int> lengths) {
  std::vector<int> sides;
  for (const int length : lengths) sides.insert(sides.end(), {length - 1, length, length + 1});
  return sides;
}

bool finds_distances(Operation operation) {
  return operation == Operation::distance || operation == Operation::watershed;
}

bool has_bands(Operation operation) {
  return operation == Operation::label || operation == Operation::clean;
}

std::vector<Size> awkward_sizes(Operation operation) {
  const auto widths = each_side_of(
      {24, 32, 48, 64, 96, 120, 128, 224, 240, 248, 256, 480, 496, 512, 960, 992, 1024, 2048});
  const auto heights = each_side_of({8, 12, 16, 24, 28, 32, 48, 64, 96, 128, 256});
  std::vector<Size> sizes;
  for (int width = 1; width <= 20; ++width) {
    for (int height = 1; height <= 5; ++height) sizes.push_back({width, height});
  }
  for (std::size_t i = 0; i < widths.size(); ++i) {
    sizes.insert(sizes.end(), {{widths[i], 1}, {widths[i], heights[i * 7 % 24]}});
  }
  for (std::size_t i = 0; i < heights.size(); ++i) {
    sizes.insert(sizes.end(), {{1, heights[i]}, {widths[i * 5 % 24], heights[i]}});
  }
  sizes.insert(sizes.end(), {{1024, 128}, {1025, 129}, {8209, 3}, {3, 4099}});
  // One block may take a small image whole, so these are on both sides of that limit, and past it.
  if (has_bands(operation) || operation == Operation::boxes) {
    sizes.insert(sizes.end(), {{256, 256},
                               {288, 288},
                               {32, 3072},
                               {32, 3073},
                               {33, 1601},
                               {63, 2081},
                               {95, 1409},
                               {256, 513},
                               {257, 512},
                               {98'305, 1},
                               {16'401, 7}});
  }
  // A band of these is part of a row: in ids from the second on, and in masks from the third.
  if (has_bands(operation)) sizes.insert(sizes.end(), {{65'536, 3}, {65'569, 4}, {98'341, 5}});
  // This row is too wide for shared memory.
  if (finds_distances(operation)) sizes.push_back({10'273, 35});
  // Large and small take turns, so that what one call leaves behind would show in the next.
  std::ranges::sort(sizes, {}, [](Size size) { return scramble(size.width, size.height, 0); });
  return sizes;
}

Pixels one_hole(Size size) {
  return paint(size, [](int x, int y) { return x != 17 || y != 5; });
}

std::vector<Named> hard_content(Size size) {
  const auto painted = [&](auto value) { return paint(size, value); };
  return {
      {"one-pixel spiral", spiral(size, 1, 255, 255)},
      {"zeros", Pixels(size)},
      {"weak spiral with a strong end", spiral(size, 4)},
      {"weak spiral", spiral(size, 4, 20, 20)},
      {"all 255", painted([](int, int) { return 255; })},
      {"snake", snake(size)},
      {"dots", dots(size)},
      {"checkerboard", checkerboard(size)},
      {"checkerboard of 2", checkerboard(size, 2)},
      {"checkerboard of 16", checkerboard(size, 16)},
      {"noise", noise(size, 2)},
      {"black and white noise", painted([](int x, int y) { return scramble(x, y, 3) % 2 * 255; })},
      {"tied noise", painted([](int x, int y) { return scramble(x, y, 4) % 3 * 20; })},
      {"plateau across", painted([](int x, int) { return x * 20; })},
      {"plateau down", painted([](int, int y) { return y * 20; })},
      {"diagonal plateau", painted([](int x, int y) { return (x + y) * 10; })},
      {"falling diagonals", painted([](int x, int y) { return (x + 2 * y) % 3 == 0 ? 255 : 0; })},
      {"rising diagonals", painted([](int x, int y) { return (x + y) % 4 == 3 ? 255 : 0; })},
      {"comb joined at the bottom",
       painted([&](int x, int y) { return x % 2 == 0 || y == size.height - 1 ? 255 : 0; })},
      {"last pixel",
       painted([&](int x, int y) { return x == size.width - 1 && y == size.height - 1; })}};
}

// Rows too wide for one band, with contacts of every direction wherever they are cut.
std::vector<Named> cut_rows() {
  const auto painted = [](auto value) { return paint({98'341, 6}, value); };
  return {
      {"wide noise", painted([](int x, int y) { return scramble(x, y, 5) % 2 * 255; })},
      {"wide falling lines", painted([](int x, int y) { return (x + 2 * y) % 3 == 0 ? 255 : 0; })},
      {"wide rising lines", painted([](int x, int y) { return (x + y) % 3 == 0 ? 255 : 0; })}};
}

void add_crossed(Cases& cases, Operation operation, const std::vector<Named>& contents,
                 const std::vector<Variant>& choices) {
  for (const Variant& variant : choices) {
    for (const auto& [name, pixels] : contents) {
      cases.emplace_back(operation, name, pixels, variant);
    }
  }
}

bool follows_chains(Operation operation) {
  return operation == Operation::canny || operation == Operation::label ||
         operation == Operation::clean || operation == Operation::watershed;
}

}  // namespace

Case::Case(Operation operation, const std::string& content_name, Pixels content,
           const Variant& variant)
    : name(detail::concat(content_name, ' ', content.size, ", ", variant.describe(operation))),
      variant(variant),
      input(content.pixel_bytes > variant.input_bytes && variant.sample != Sample::u8
                ? std::move(content)
                : deepened(widened(std::move(content), variant.input_bytes),
                           bytes_of(variant.sample))),
      intensity(intensity_for(input.size, variant.intensity_bytes)),
      output(input.size, output_bytes(operation, variant.output_sample(operation))) {
  const auto capacity = std::min<std::int64_t>(input.size.pixels(), 1 << 22);
  AnyOperator reference(operation, input.size, {.version = "reference"}, capacity);
  reference(
      variant.input_at(operation, input.bytes.data(), input.size, input.row_bytes(), Memory::host),
      variant.intensity_at(intensity.bytes.data(), input.size, intensity.row_bytes(), Memory::host),
      output_at(operation, output.bytes.data(), input.size, output.row_bytes(), Memory::host,
                variant.output_sample(operation)),
      variant.values_for(operation));
  findings = reference.download(nullptr);
}

Case typical_case(Operation operation, Size size, const Variant& variant, std::uint32_t seed) {
  const Kind kind = variant.input_kind(operation);
  if (kind == Kind::picture) {
    return {operation, "noise", noise(size, seed, variant.input_bytes), variant};
  }
  if (kind == Kind::ids) {
    return {operation, "regions", id_regions(size, seed, variant.input_bytes), variant};
  }
  if (operation == Operation::clean || finds_distances(operation)) {
    const Pixels gray = patchwork(size, seed);
    const auto above = [&](int x, int y) { return gray.at(x, y) > 120 ? gray.at(x, y) : 0; };
    return {operation, "cut patchwork", paint(size, above), variant};
  }
  return {operation, "patchwork", patchwork(size, seed), variant};
}

const Cases& size_cases(Operation operation) {
  return made_once(operation, false, [&](Cases& cases) {
    for (const Size size : awkward_sizes(operation)) {
      for (const Variant& variant : main_variants(operation)) {
        cases.push_back(typical_case(operation, size, variant, cases.size()));
      }
    }
  });
}

const Cases& parameter_cases(Operation operation) {
  return made_once(operation, false, [&](Cases& cases) {
    for (const Variant& variant : all_variants(operation)) {
      cases.push_back(typical_case(operation, {547, 43}, variant, cases.size()));
      cases.emplace_back(operation, "noise", noise({70, 37}, cases.size()), variant);
      cases.emplace_back(operation, "checkerboard", checkerboard({48, 40}, 20), variant);
      cases.push_back(typical_case(operation, {5, 3}, variant, cases.size()));
    }
  });
}

const Cases& sanitizer_cases(Operation operation) {
  return made_once(operation, false, [&](Cases& cases) {
    const std::vector<Variant> main = main_variants(operation);
    cases.push_back(typical_case(operation, {1043, 130}, main.front()));
    for (const Variant& variant : main) {
      cases.push_back(typical_case(operation, {1, 1}, variant));
      const bool is_wide =
          operation == Operation::blur && variant.values_for(operation)["size"] > 9;
      cases.push_back(typical_case(operation, {37, is_wide ? 9 : 133}, variant));
      cases.push_back(typical_case(operation, {512, is_wide ? 2 : 9}, variant));
      // One multiprocessor takes this whole.
      if (operation == Operation::boxes)
        cases.push_back(typical_case(operation, {203, 67}, variant));
    }
    if (finds_distances(operation))
      cases.emplace_back(operation, "one hole", one_hole({333, 70}), main.front());
    if (operation == Operation::blur) {
      // A radius may have a kernel of its own.
      for (int size = 1; size < 31; size += 2) {
        cases.push_back(typical_case(operation, {35, 5}, {{{"size", size}, {"sigma", 9}}}));
        cases.push_back(typical_case(
            operation, {35, 5}, {.values = {{"size", size}, {"sigma", 9}}, .sample = Sample::u16}));
      }
    } else {
      cases.emplace_back(operation, "noise", noise({70, 37}, 1, main.back().input_bytes),
                         main.back());
    }
  });
}

const Cases& hard_cases(const Version& version) {
  const Operation operation = version.operation;
  return made_once(operation, version.synchronises, [&](Cases& cases) {
    std::vector<Variant> choices = main_variants(operation);
    Size size = follows_chains(operation) ? Size{1061, 139} : Size{531, 67};
    if (version.synchronises) size = {75, 41};
    if (operation == Operation::label) choices.push_back({{{"connectivity", 4}}});
    add_crossed(cases, operation, hard_content(size), choices);
    if (version.synchronises) return;
    if (has_bands(operation)) {
      add_crossed(cases, operation, hard_content({283, 290}), choices);
      add_crossed(cases, operation, hard_content({251, 250}), choices);
      add_crossed(cases, operation, cut_rows(), choices);
    }
    if (operation == Operation::boxes)
      add_crossed(cases, operation, hard_content({531, 267}), choices);
  });
}

const Cases& large_cases(const Version& version) {
  const Operation operation = version.operation;
  return made_once(operation, version.synchronises, [&](Cases& cases) {
    constexpr Size size{2003, 1201};
    std::vector<Variant> choices = main_variants(operation);
    if (operation == Operation::blur) choices = {{}, {{{"size", 11}}}, {.sample = Sample::u16}};
    if (operation == Operation::canny) choices.back() = {{{"low", 8}, {"high", 60}, {"l2", 1}}};
    for (const Variant& variant : choices) {
      cases.push_back(typical_case(operation, size, variant));
    }
    if (finds_distances(operation) && !version.synchronises) {
      const auto scattered = [](int x, int y) { return scramble(x, y, 7) % 50'000 != 0; };
      const auto disc = [](int x, int y) { return std::hypot(x - 900, y - 600) < 590; };
      add_crossed(cases, operation,
                  {{"one hole", one_hole(size)},
                   {"scattered holes", paint(size, scattered)},
                   {"disc", paint(size, disc)}},
                  choices);
    }
    if (!follows_chains(operation) && describe(operation).output != Kind::table) return;
    std::vector<Named> contents{{"blobs", blobs(size, 5)}, {"noise", noise(size, 6)}};
    if (operation == Operation::clean || operation == Operation::watershed) {
      for (auto& [name, pixels] : contents) {
        for (std::uint8_t& pixel : pixels.bytes) pixel &= 0x80;
      }
    }
    add_crossed(cases, operation, contents, choices);
    if (version.synchronises) return;
    add_crossed(cases, operation,
                {{"weak spiral with a strong end", spiral(size, 4)},
                 {"one-pixel spiral", spiral(size, 1, 255, 255)}},
                {choices.front()});
  });
}

}  // namespace kernelscope::test
