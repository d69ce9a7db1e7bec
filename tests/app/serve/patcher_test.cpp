// Only what changed is sent, and a page that draws it all ends with the exact frame.
#include <gtest/gtest.h>
#include <png.h>

#include <set>

#include "tests/app/serve/frames.hpp"

namespace kernelscope::serve {
namespace {

using test::plain_frame;
using test::scribbled;

// A rough patch spoils all of its area.
void draw(const std::vector<Patch>& patches, io::Picture& page) {
  for (const auto& [area, file, is_rough] : patches) {
    const auto corner = [&, x = area.x](int y) { return page.row(y) + std::ptrdiff_t{3} * x; };
    if (is_rough) {
      EXPECT_TRUE(file.starts_with("\xFF\xD8"));
      for (int y = 0; y < area.size.height; ++y)
        std::fill_n(corner(area.y + y), 3 * area.size.width, 1);
      continue;
    }
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    ASSERT_NE(png_image_begin_read_from_memory(&png, file.data(), file.size()), 0);
    ASSERT_EQ((Size{static_cast<int>(png.width), static_cast<int>(png.height)}), area.size);
    png.format = PNG_FORMAT_RGB;  // so it is laid over the page
    ASSERT_NE(png_image_finish_read(&png, nullptr, corner(area.y),
                                    static_cast<png_int_32>(page.pitch()), nullptr),
              0);
  }
}

TEST(Patcher, SendsOnlyWhatChanged) {
  std::mt19937 random(1);
  Patcher patcher;
  const Frame first = plain_frame({400, 300}, {50, 20, {300, 260}});
  patcher.advance(first);
  EXPECT_TRUE(patcher.advance(scribbled(first, {}, random)).empty());
  const Area dot{77, 123, {1, 1}};
  const std::vector<Patch> patches = patcher.advance(scribbled(first, dot, random));
  ASSERT_EQ(patches.size(), 1);
  EXPECT_EQ(patches[0].area, dot);
  EXPECT_FALSE(patches[0].is_rough);
}

TEST(Patcher, OnlyTheCanvasIsEverLossy) {
  std::mt19937 random(2);
  const Area canvas{50, 20, {1001, 701}};
  const Frame frame = scribbled(plain_frame({1100, 730}, canvas), {0, 0, {1100, 730}}, random);
  std::vector<Area> rough;
  for (const Patch& patch : Patcher().advance(frame)) {
    if (patch.is_rough) rough.push_back(patch.area);
  }
  EXPECT_EQ(rough, std::vector{canvas});
}

TEST(Patcher, OnlyThePanelUnderThePointerKeepsUpWithAMovingCanvas) {
  std::mt19937 random(4);
  Patcher patcher;
  Frame frame = plain_frame({500, 300}, {100, 0, {300, 300}});
  patcher.advance(frame);
  frame = scribbled(frame, {0, 0, {500, 300}}, random);
  frame.pointer = {10, 10, {1, 1}};
  const auto sides_of = [](const std::vector<Patch>& patches) {
    std::set<int> lefts;
    for (const Patch& patch : patches) lefts.insert(patch.area.x);
    return lefts;
  };
  EXPECT_EQ(sides_of(patcher.advance(frame, false)), (std::set{0, 100}));
  EXPECT_EQ(sides_of(patcher.refine()), (std::set{100, 400}));
}

TEST(Patcher, APageEndsExactWhateverCameBefore) {
  std::mt19937 random(3);
  const auto area_in = [&](Size size) {
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const int x = below(size.width / 3);
    const int y = below(size.height / 3);
    return Area{x, y, {1 + below(size.width - x), 1 + below(size.height - y)}};
  };
  Patcher patcher;
  io::Picture page;
  int rough_rounds = 0;
  for (int round = 0; round < 12; ++round) {
    const Size size{700 + round / 3, 600};
    if (page.size != size) page.reshape(size, Channels::rgb);
    Frame frame = plain_frame(size, {});
    for (int step = 0; step < 4; ++step) {
      frame = scribbled(frame, area_in(size), random);
      frame.canvas = area_in({size.width + 50, size.height + 50});
      frame.pointer = {area_in(size).x, area_in(size).y, {1, 1}};
      draw(patcher.advance(frame, random() % 2 == 0), page);
      if (step == 1) draw(patcher.refine(), page);
    }
    rough_rounds += patcher.is_rough() ? 1 : 0;
    while (patcher.is_rough()) draw(patcher.refine(), page);
    ASSERT_TRUE(std::equal(page.row(0), page.row(size.height), frame.picture->pixels.data()));
  }
  EXPECT_GT(rough_rounds, 2);
}

}  // namespace
}  // namespace kernelscope::serve
