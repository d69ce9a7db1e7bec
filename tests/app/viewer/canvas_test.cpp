// What the canvas draws, and how it moves.
#include <algorithm>
#include <cmath>

#include "app/io/output/write.hpp"

#include "tests/app/viewer/fixture.hpp"

namespace kernelscope::test {
namespace {

using Canvas = Window;

void expect_pixel_for_pixel(Driver& window, const io::Picture& picture) {
  window.click("View Picture");
  window.move({2, 2});
  window.press("ctrl+0");
  const io::Picture shot = window.viewer().screenshot();
  const Point corner = window.point_in("Image", 0, 0);
  int wrong = 0;
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x) {
      wrong += color_at(shot, {corner.x + x, corner.y + y}) == color_at(picture, {x, y}) ? 0 : 1;
    }
  }
  EXPECT_EQ(wrong, 0);
}

io::Picture gray_picture(Size size, const std::function<int(int, int)>& level) {
  io::Picture picture;
  picture.reshape(size, Channels::gray);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) picture.row(y)[x] = static_cast<std::uint8_t>(level(x, y));
  }
  return picture;
}

viewer::Startup canny_of(const std::string& path) {
  viewer::Startup startup = startup_for(Operation::canny, {}, {{"--blur", 0}});
  startup.inputs = {path};
  return startup;
}

TEST_F(Canvas, ShowsAGrayImageOfOddWidthUnslanted) {
  const io::Picture picture = gray_picture({451, 300}, [](int x, int y) { return 7 * x + 13 * y; });
  expect_pixel_for_pixel(start(canny_of(io::write_picture(scratch / "gray.png", picture.view()))),
                         picture);
}

TEST_F(Canvas, ShowsAnImageLargerThanTheLargestTexture) {
  const Size size{611, 397};
  Driver& window =
      start({.pattern = scenes::Pattern::noise, .size = size, .max_texture_side = 256});
  EXPECT_GT(window.viewer().painter().texture(viewer::slot_of({})).tiles().size(), 10U);
  expect_reference_on_show();
  expect_pixel_for_pixel(window, scenes::generate_picture(scenes::Pattern::noise, size));
}

TEST_F(Canvas, KeepsEveryThinEdgeWhenZoomedOut) {
  // Steps that no stride divides, so that sampling would lose most of their edges.
  const io::Picture picture =
      gray_picture({6000, 64}, [](int x, int /*y*/) { return x / 97 % 2 * 255; });
  Driver& window = start(canny_of(io::write_picture(scratch / "steps.png", picture.view())));
  window.press("o");
  ASSERT_LT(window.state().camera.zoom, 0.2);
  const io::Picture shot = window.viewer().screenshot();
  int lines = 0;
  const Point end = window.point_in("Image", 1, 0.5);
  for (int x = window.point_in("Image", 0, 0.5).x; x < end.x; ++x) {
    lines += color_at(shot, {x, end.y}) == io::Color{255, 255, 255} ? 1 : 0;
  }
  EXPECT_EQ(lines, 6000 / 97);
}

TEST_F(Canvas, LaysEdgesOverThePictureAtTheChosenOpacity) {
  Driver& window = start();
  window.press("ctrl+0");
  window.click("Overlay");
  window.drag(window.point_in("Opacity"), window.point_in("Opacity", 1.01));
  window.click(Point{2, 2});
  const auto edges = window.viewer().painter().texture(slot_of(edges_view)).read_back();
  const auto expected = std::count(edges.view().row(0), edges.view().row(397), 255);
  EXPECT_GT(expected, 1000);
  EXPECT_EQ(count_on_canvas([](io::Color color) { return color == io::edge_color; }), expected);
}

TEST_F(Canvas, ZoomsAboutTheCursorPansAndFits) {
  Driver& window = start();
  const double fitting = window.state().camera.zoom;
  const Point cursor = window.point_of_pixel(150, 100);
  window.click(cursor, 4, 5);
  EXPECT_NEAR(window.state().camera.zoom / fitting, std::pow(1.25, 5), 1e-3);
  EXPECT_NEAR(window.point_of_pixel(150, 100).x, cursor.x, 4);
  EXPECT_NEAR(window.point_of_pixel(150, 100).y, cursor.y, 4);

  const Point before = window.point_of_pixel(150, 100);
  window.drag(cursor, {cursor.x + 60, cursor.y + 40});
  EXPECT_NEAR(window.point_of_pixel(150, 100).x, before.x + 60, 1);
  EXPECT_NEAR(window.point_of_pixel(150, 100).y, before.y + 40, 1);
  window.press("f");
  EXPECT_EQ(window.state().camera.zoom, fitting);
}

TEST_F(Canvas, TellsTheValuesUnderTheCursorAndPrintsThemUpClose) {
  const io::Picture step = gray_picture({16, 16}, [](int x, int /*y*/) { return x < 8 ? 3 : 203; });
  Driver& window = start(canny_of(io::write_picture(scratch / "step.png", step.view())));
  window.move(window.point_of_pixel(7, 5));
  for (const char* value : {"800", "0°", "strong", "255"}) EXPECT_TRUE(window.says(value)) << value;
  window.click("More views");
  window.click("View Gray");
  EXPECT_EQ(std::ranges::count(window.transcript().texts, "203"), 8 * 16);
}

TEST_F(Canvas, DrawsDistancesWithContourLinesAsFarApartAsItSays) {
  // A pixel's distance is its x.
  const io::Picture ramp =
      gray_picture({100, 64}, [](int x, int /*y*/) { return x > 0 ? 200 : 0; });
  viewer::Startup startup = startup_for(Operation::distance, {}, {{"--threshold", 100}});
  startup.inputs = {io::write_picture(scratch / "ramp.png", ramp.view())};
  Driver& window = start(startup);
  expect_reference_on_show();
  window.press("ctrl+0");
  window.move(window.point_of_pixel(37, 5));
  for (const char* text : {"37", "Lines every", "8"}) EXPECT_TRUE(window.says(text)) << text;

  const io::Picture shot = window.viewer().screenshot();
  const Point corner = window.point_in("Image", 0, 0);
  const auto red_at = [&](int x) { return color_at(shot, {corner.x + x, corner.y + 40}).r; };
  EXPECT_EQ(red_at(0), 0);
  for (int x = 2; x < 99; ++x) EXPECT_EQ(red_at(x) < red_at(x - 1), x % 8 == 7) << x;
}

TEST_F(Canvas, MarksWatershedsCutsAndShowsItsPeaksAndBasins) {
  // Two squares of 29, with a gap of 5 in the wall between them.
  const io::Picture rooms = gray_picture({61, 31}, [](int x, int y) {
    return x % 60 != 0 && y % 30 != 0 && (x != 30 || std::abs(y - 15) < 3) ? 200 : 0;
  });
  viewer::Startup startup = startup_for(Operation::watershed, {}, {{"--threshold", 100}});
  startup.inputs = {io::write_picture(scratch / "rooms.png", rooms.view())};
  Driver& window = start(startup);
  expect_reference_on_show();
  window.press("ctrl+0");
  const auto color_of = [&](int x, int y) {
    window.click(Point{2, 2});
    const Point corner = window.point_in("Image", 0, 0);
    return color_at(window.viewer().screenshot(), {corner.x + x, corner.y + y});
  };
  constexpr io::Color white{255, 255, 255};
  EXPECT_EQ(color_of(30, 15), white);
  for (const int x : {28, 31, 59}) EXPECT_NE(color_of(x, 15), white) << x;

  window.click("View Peaks");
  constexpr io::Color yellow{255, 217, 89};
  for (const int x : {15, 45}) EXPECT_EQ(color_of(x, 15), yellow) << x;
  EXPECT_NE(color_of(30, 15), yellow);
  window.click("View Basins");
  EXPECT_EQ(color_of(3, 3), color_of(25, 20));
  EXPECT_NE(color_of(3, 3), color_of(40, 20));
  window.move(window.point_of_pixel(40, 20));
  EXPECT_TRUE(window.says("5, -5"));
}

TEST_F(Canvas, WipesBetweenTwoViews) {
  const io::Picture flat = gray_picture({64, 48}, [](int /*x*/, int /*y*/) { return 200; });
  Driver& window = start(canny_of(io::write_picture(scratch / "flat.png", flat.view())));
  window.click("View Direction");
  window.press("w");
  window.drag(window.point_in("Wipe handle", 0.5, 0.8), window.point_in("Image", 0.25, 0.8));
  const io::Picture shot = window.viewer().screenshot();
  EXPECT_EQ(color_at(shot, window.point_in("Image", 0.2, 0.7)), (io::Color{200, 200, 200}));
  EXPECT_EQ(color_at(shot, window.point_in("Image", 0.3, 0.7)), io::Color{});
}

TEST_F(Canvas, ShowsAsCandidatesWhatEqualThresholdsMakeEdges) {
  Driver& window = start(
      startup_for(Operation::canny, {611, 397}, {{"--low", 60}, {"--high", 60}, {"--l2", 1}}));
  window.press("ctrl+0");
  window.press("o");
  const int edges =
      count_on_canvas([](io::Color color) { return color == io::Color{255, 255, 255}; });
  window.press("comma");
  EXPECT_GT(edges, 1000);
  EXPECT_EQ(count_on_canvas([](io::Color color) { return color == io::edge_color; }), edges);
}

TEST_F(Canvas, ColoursAMaskAndIsolatesTheIdThatIsClicked) {
  io::Mask mask;
  mask.reshape({90, 60}, 4);
  auto* ids = reinterpret_cast<std::uint32_t*>(mask.pixels.data());
  for (int i = 0; i < 90 * 60; ++i) ids[i] = std::array{7U, 0U, 4'000'000'000U}.at(i % 90 / 30);
  Driver& window = start_on(io::write_ids(scratch / "mask.npy", mask.view()));
  ASSERT_TRUE(window.state().image->is_mask());
  EXPECT_TRUE(window.says("4000000000"));
  const auto color_of = [&](int x) {
    return color_at(window.viewer().screenshot(), window.point_of_pixel(x, 45));
  };
  EXPECT_EQ(color_of(15), io::id_color(7));
  EXPECT_EQ(color_of(45), io::Color{});
  EXPECT_EQ(color_of(75), io::id_color(4'000'000'000));

  window.click(window.point_of_pixel(75, 10));
  EXPECT_EQ(color_of(15), io::Color{});
  EXPECT_EQ(color_of(75), io::id_color(4'000'000'000));
  window.click("Row 7");
  EXPECT_EQ(color_of(15), io::id_color(7));
  window.press("l");
  EXPECT_EQ(color_of(15), io::Color{});
}

TEST_F(Canvas, LinksAHundredThousandRowsWithTheImage) {
  io::Mask mask;
  mask.reshape({400, 251}, 4);
  auto* ids = reinterpret_cast<std::uint32_t*>(mask.pixels.data());
  for (int i = 0; i < 400 * 251; ++i) ids[i] = i < 100'000 ? i + 1 : 777;
  Driver& window = start_on(io::write_ids(scratch / "crowd.npy", mask.view()));
  window.click("As mask");
  window.until_shown();
  window.click(window.point_of_pixel(199, 200));
  EXPECT_TRUE(window.says("100,000 boxes"));
  EXPECT_GT(window.place_of("Row 80200").top, window.place_of("Column id").top);
  EXPECT_LT(window.transcript().controls.size(), 100U);

  window.click("Column area");
  window.click("Column area");
  window.until("the largest box on top",
               [&] { return window.transcript().controls.contains("Row 777"); });
  window.press("ctrl+e");
  window.until_says("Saved");
  EXPECT_EQ(std::ranges::count(text_of(scratch / "crowd-boxes.csv"), '\n'), 100'001);
}

}  // namespace
}  // namespace kernelscope::test
