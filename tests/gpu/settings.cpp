#include "tests/gpu/settings.hpp"

#include <utility>

namespace kernelscope::test {
namespace {

void add_gray(std::vector<Settings>& all) {
  for (const int bytes : {1, 3, 4}) {
    for (const GrayWeights weights : {GrayWeights::opencv, GrayWeights::fast}) {
      all.push_back({.input_bytes = bytes, .gray = {weights}});
      all.push_back({.input_bytes = bytes, .blue_first = true, .gray = {weights}});
    }
  }
}

void add_blur(std::vector<Settings>& all) {
  for (int size = 1; size <= 31; size += 2) {
    // From a lone centre of 256, through centres above 128, to a box.
    for (const double sigma : {0.0, 0.2, 0.3, 0.5, 1.4, 4.0, 1000.0}) {
      all.push_back({.blur = {size, sigma}});
    }
  }
}

void add_canny(std::vector<Settings>& all) {
  const std::vector<std::pair<double, double>> thresholds{
      {50, 150},   {150, 50},    {0, 0},      {0, 1e9},   {0, 900},
      {80, 80},    {79.9, 80.1}, {0.5, 1.5},  {300, 700}, {1019, 1020},
      {900, 1529}, {2047, 2049}, {10, 32768}, {5, 65540}, {1e12, 1e300}};
  for (const auto& [low, high] : thresholds) {
    for (const bool l2 : {false, true}) all.push_back({.canny = {low, high, l2}});
  }
}

void add_label(std::vector<Settings>& all) {
  for (const int connectivity : {8, 4}) {
    for (const bool invert : {false, true}) {
      all.push_back({.label = {.otsu = true, .invert = invert, .connectivity = connectivity}});
      for (const int threshold : {0, 1, 127, 128, 200, 254, 255}) {
        all.push_back({.label = {threshold, false, invert, connectivity}});
      }
    }
  }
}

void add_boxes(std::vector<Settings>& all) {
  // Some of these do not fit the narrower ids, and must then match none.
  const std::vector<BoxesParams> backgrounds{{0},   {std::nullopt}, {1},          {255},
                                             {256}, {65535},        {0x01010101}, {0xffffffff}};
  for (const int bytes : {1, 2, 4}) {
    for (const bool is_signed : {false, true}) {
      for (const BoxesParams& boxes : backgrounds) {
        all.push_back({.input_bytes = bytes, .signed_ids = is_signed, .boxes = boxes});
      }
    }
  }
}

}  // namespace

std::vector<Settings> main_settings(Operation operation) {
  switch (operation) {
    case Operation::gray:
      return {{.input_bytes = 3}, {.input_bytes = 4, .blue_first = true}, {.input_bytes = 1}};
    case Operation::blur:
      return {{.blur = {5}}, {.blur = {3}}, {.blur = {7, 1.4}}, {.blur = {9}}, {.blur = {31}}};
    case Operation::sobel:
      return {Settings{}};
    case Operation::canny:
      return {{.canny = {50, 150}}, {.canny = {40, 300, true}}};
    case Operation::label:
      return {{.label = {.threshold = 150}},
              {.label = {.threshold = 110, .connectivity = 4}},
              {.label = {.otsu = true, .invert = true}}};
    default:
      return {{.input_bytes = 1}, {.input_bytes = 2, .boxes = {std::nullopt}}, {.input_bytes = 4}};
  }
}

std::vector<Settings> all_settings(Operation operation) {
  std::vector<Settings> all;
  if (operation == Operation::gray) add_gray(all);
  if (operation == Operation::blur) add_blur(all);
  if (operation == Operation::sobel) all.emplace_back();
  if (operation == Operation::canny) add_canny(all);
  if (operation == Operation::label) add_label(all);
  if (operation == Operation::boxes) add_boxes(all);
  return all;
}

}  // namespace kernelscope::test
