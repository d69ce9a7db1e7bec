// Made-up frames, for the tests of what is sent of them.
#pragma once

#include <random>

#include "app/serve/patcher.hpp"

namespace kernelscope::test {

// `before` with noise over that area.
inline serve::Frame scribbled(const serve::Frame& before, const Area& area, std::mt19937& random) {
  const auto picture = std::make_shared<io::Picture>();
  picture->reshape(before.picture->size, Channels::rgb);
  std::copy_n(before.picture->pixels.data(), picture->pixels.size(), picture->row(0));
  for (int y = area.y; y < area.y + area.size.height; ++y) {
    std::generate_n(picture->row(y) + std::ptrdiff_t{3} * area.x, 3 * area.size.width,
                    [&] { return static_cast<std::uint8_t>(random()); });
  }
  return {picture, before.canvas};
}

inline serve::Frame plain_frame(Size size, const Area& canvas, std::uint8_t gray = 40) {
  const auto picture = std::make_shared<io::Picture>();
  picture->reshape(size, Channels::rgb);
  std::fill_n(picture->row(0), picture->pixels.size(), gray);
  return {picture, canvas};
}

}  // namespace kernelscope::test
