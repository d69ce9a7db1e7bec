// Generated patterns and overlays.
#include <algorithm>
#include <set>

#include "app/io/output/overlay.hpp"
#include "app/io/output/write.hpp"
#include "app/scenes/patterns.hpp"
#include "tests/app/io/fixtures.hpp"

namespace kernelscope::io::fixtures {
namespace {

const Options reference = {.version = "reference"};

HostView<std::uint8_t> plane_of(Picture& gray) {
  return {gray.pixels.data(), gray.size.width, gray.size.height, gray.pitch()};
}

Picture gray_of_size(Size size) {
  Picture gray;
  gray.reshape(size, Channels::gray);
  return gray;
}

Values edges_of(Picture& gray, int blur, const CannyParams& params) {
  Picture blurred = gray_of_size(gray.size);
  Picture edges = gray_of_size(gray.size);
  Blur(gray.size, reference)(plane_of(gray), plane_of(blurred), {.size = blur});
  Canny(gray.size, reference)(plane_of(blurred), plane_of(edges), params);
  return values(edges);
}

Color color_at(Picture& canvas, int x, int y) {
  const std::uint8_t* pixel = canvas.row(y) + 3 * x;
  return {pixel[0], pixel[1], pixel[2]};
}

TEST(Patterns, DependOnSizeAndSeedAlone) {
  for (const scenes::PatternInfo& info : scenes::patterns) {
    SCOPED_TRACE(info.name);
    const auto pixels = [&](std::uint32_t seed) {
      return values(
          scenes::generate_picture(scenes::find_pattern(info.name).pattern, {97, 61}, seed));
    };
    EXPECT_EQ(pixels(1), pixels(1));
    EXPECT_NE(pixels(1), pixels(2));
    for (const Size size : {Size{1, 1}, Size{1, 50}, Size{50, 1}}) {
      EXPECT_EQ(scenes::generate_picture(info.pattern, size).size, size);
      EXPECT_EQ(scenes::generate_mask(info.pattern, size).size, size);
    }
  }
  EXPECT_REFUSED(scenes::find_pattern("waves"), "ramps, shapes, noise, spiral, checker");
  EXPECT_REFUSED(scenes::generate_picture(scenes::Pattern::noise, {0, 5}), "at least 1");
}

TEST(Patterns, SpiralIsAWeakEdgeThatHangsOnOneStrongEnd) {
  for (const std::uint32_t seed : {0, 1, 2, 3}) {
    for (const int blur : {1, 5}) {
      SCOPED_TRACE(std::to_string(seed) + " blurred by " + std::to_string(blur));
      Picture spiral = scenes::generate_picture(scenes::Pattern::spiral, {203, 150}, seed);
      const auto count = [&](CannyParams params) {
        return std::ranges::count(edges_of(spiral, blur, params), 255);
      };
      const std::int64_t weak = count({.low = 50, .high = 50});
      EXPECT_GT(weak, spiral.size.pixels() / 5);
      EXPECT_EQ(count({}), weak);
      EXPECT_LT(count({.low = 150, .high = 150}), 100);
    }
  }
}

TEST(Patterns, AScenesMaskMarksTheBrightObjectsOfItsPicture) {
  const Size size = {640, 360};
  for (const scenes::Pattern scene : {scenes::Pattern::shapes, scenes::Pattern::pebbles}) {
    const Values ids = values(scenes::generate_mask(scene, size, 3));
    const Values rgb = values(scenes::generate_picture(scene, size, 3));
    EXPECT_GT(std::set(ids.begin(), ids.end()).size(), 30U);
    int disagreeing = 0;
    for (std::size_t i = 0; i < ids.size(); ++i) {
      const bool bright = rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2] > 300;
      disagreeing += bright != (ids[i] != 0) ? 1 : 0;
    }
    EXPECT_LT(disagreeing, size.pixels() / 200);  // at the smoothed outlines
  }
}

TEST(Patterns, PebblesHaveWeakEdgesThatHysteresisKeepsAndOthersThatItDrops) {
  Picture picture = scenes::generate_picture(scenes::Pattern::pebbles, {960, 540});
  Picture gray = gray_of_size(picture.size);
  Gray(gray.size, reference)(picture.view(), plane_of(gray));
  const auto count = [&](CannyParams params) {
    return std::ranges::count(edges_of(gray, 5, params), 255);
  };
  const std::int64_t kept = count({});
  EXPECT_GT(kept, count({.low = 150, .high = 150}) * 5 / 4);
  EXPECT_GT(count({.low = 50, .high = 50}), kept * 3 / 2);
}

TEST(Patterns, AreRecognisedWhenOpenedAgain) {
  const Folder folder;
  const Size size = {611, 397};
  for (const scenes::Pattern pattern : {scenes::Pattern::ramps, scenes::Pattern::shapes,
                                        scenes::Pattern::noise, scenes::Pattern::pebbles}) {
    const std::string path =
        write_picture(folder / "a.png", scenes::generate_picture(pattern, size).view());
    EXPECT_EQ(guess_content(path), Content::picture);
  }
  const std::string mask =
      write_ids(folder / "b.png", scenes::generate_mask(scenes::Pattern::shapes, size).view());
  EXPECT_EQ(guess_content(mask), Content::mask);
}

TEST(Overlay, EdgesBlendOverThePicture) {
  Picture edges = picture_from("P2 2 1 255 0 255");
  Picture canvas = make_canvas(picture_from("P2 2 1 255 10 100").view());
  draw_edges(canvas, plane_of(edges), 0.5F, {200, 0, 100});
  EXPECT_EQ(values(canvas), (Values{10, 10, 10, 150, 50, 100}));
}

TEST(Overlay, MasksColourIdsButNotBackground) {
  const Mask mask = mask_from(npy("|i1", "(1, 6)", little({0, -1, 5, 5, 5, 6})));
  const auto colored = [&](const MaskStyle& style) {
    Picture canvas = make_canvas(mask.size);
    draw_mask(canvas, mask.view(), style);
    std::string marks;
    for (int x = 0; x < 6; ++x) {
      marks += color_at(canvas, x, 0) == id_color(id_at(mask.view(), x, 0)) ? '#' : '.';
    }
    return marks;
  };
  EXPECT_EQ(colored({}), "..####");
  EXPECT_EQ(colored({.outline = true}), "..#.##");
  EXPECT_EQ(colored({.background = 5}), "#....#");
  EXPECT_EQ(colored({.only = 6}), ".....#");
}

TEST(Overlay, BoxesLieOnTheirOutermostPixelsUnderATag) {
  Picture canvas = make_canvas(Size{40, 40});
  draw_boxes(canvas, std::vector<Box>{{.id = 1, .x0 = 10, .y0 = 20, .x1 = 30, .y1 = 39}});
  EXPECT_EQ(color_at(canvas, 10, 20), id_color(1));
  EXPECT_EQ(color_at(canvas, 30, 39), id_color(1));
  EXPECT_EQ(color_at(canvas, 11, 21), Color{});
  EXPECT_EQ(color_at(canvas, 31, 39), Color{});
  EXPECT_EQ(color_at(canvas, 10, 15), id_color(1));
  EXPECT_NE(color_at(canvas, 13, 15), id_color(1));  // the stem of the 1
}

TEST(Overlay, CrowdedFramesAreThoseThatDrawingEachInTurnGives) {
  std::vector<Box> boxes;
  for (std::uint32_t id = 1; id < 400; ++id) {
    const auto at = [&](int corner, int length) {
      return static_cast<int>(id * id * corner % length);
    };
    boxes.push_back({id, at(3, 20), at(5, 15), 20 + at(7, 21), 15 + at(11, 14)});
  }
  Picture together = make_canvas(Size{41, 29});
  Picture in_turn = make_canvas(together.size);
  draw_boxes(together, boxes);
  for (const Box& box : boxes) draw_boxes(in_turn, {&box, 1}, false);
  EXPECT_EQ(values(together), values(in_turn));
}

}  // namespace
}  // namespace kernelscope::io::fixtures
