// Clean's answers that are known without running any version.
#include "kernelscope/clean.hpp"

#include <algorithm>
#include <string>

#include "tests/gpu/suite.hpp"

namespace kernelscope::test {
namespace {

using Drawing = std::vector<std::string>;

Pixels pixels_of(const Drawing& drawing, int ink = 255) {
  return paint({static_cast<int>(drawing.front().size()), static_cast<int>(drawing.size())},
               [&](int x, int y) { return drawing[y][x] == '#' ? ink : 0; });
}

class CleanVersion : public EveryVersion {
 protected:
  static void expect(const Drawing& mask, const Variant& variant, const Drawing& cleaned) {
    EXPECT_EQ(answer(pixels_of(mask, 1), variant).output.bytes, pixels_of(cleaned).bytes)
        << variant.describe(operation());
  }
};
INSTANTIATE(CleanVersion, version.operation == Operation::clean);

// clang-format off
TEST_P(CleanVersion, FillsHolesUpToTheirSizeButNoneOnTheBorder) {
  const Drawing mask{"#######.#",
                     "#.#..#..#",
                     "#########"};
  expect(mask, {}, mask);
  expect(mask, {{{"holes", 1}}}, {"#######.#",
                                  "###..#..#",
                                  "#########"});
  for (const double holes : {2.0, no_number}) {
    expect(mask, {{{"holes", holes}}}, {"#######.#",
                                        "######..#",
                                        "#########"});
  }
}

TEST_P(CleanVersion, TheBackgroundHasTheOtherConnectivity) {
  const Drawing diamond{".#.",
                        "#.#",
                        ".#."};
  expect(diamond, {{{"holes", no_number}}}, {".#.",
                                             "###",
                                             ".#."});
  expect(diamond, {{{"holes", no_number}, {"connectivity", 4}}}, diamond);
  expect(diamond, {{{"specks", 3}}}, diamond);
  expect(diamond, {{{"specks", 1}, {"connectivity", 4}}}, {"...", "...", "..."});
}

TEST_P(CleanVersion, EachStepSeesTheResultOfTheLast) {
  const Drawing mask{"##..........",
                     "##.###..###.",
                     "##.#.#..###.",
                     "##.###..###.",
                     "##.........."};
  const Drawing both{"............",
                     "...###..###.",
                     "...###..###.",
                     "...###..###.",
                     "............"};
  const Drawing first{"............",
                      "...###......",
                      "...###......",
                      "...###......",
                      "............"};
  const Drawing second{"............",
                       "........###.",
                       "........###.",
                       "........###.",
                       "............"};
  expect(mask, {{{"specks", 8}, {"clear_border", 1}}}, second);
  expect(mask, {{{"holes", 1}, {"specks", 8}, {"clear_border", 1}}}, both);
  expect(mask, {{{"clear_border", 1}, {"keep_largest", 1}}}, second);
  expect(mask, {{{"holes", 1}, {"clear_border", 1}, {"keep_largest", 1}}}, first);
  expect(mask, {{{"specks", 10}, {"keep_largest", 1}}}, Drawing(5, "............"));
}
// clang-format on

TEST_P(CleanVersion, OfEqualsTheLargestIsTheFirstInRasterOrderWhateverItsTile) {
  const auto with_dots = [](std::vector<std::pair<int, int>> places) {
    return paint({100, 40},
                 [&](int x, int y) { return 255 * std::ranges::count(places, std::pair(x, y)); });
  };
  EXPECT_EQ(
      answer(with_dots({{3, 9}, {70, 8}, {90, 8}, {1, 35}}), {{{"keep_largest", 1}}}).output.bytes,
      with_dots({{70, 8}}).bytes);
}

TEST(Clean, ItsClassPassesEveryParameter) {
  Pixels mask = pixels_of({"#.........", ".###.##.#.", ".#.#.##...", ".###......", ".........."});
  Pixels cleaned(mask.size);
  Clean clean(mask.size, {.version = "cpu"});
  const auto area_with = [&](const CleanParams& params) {
    clean(mask.view(), cleaned.view(), params);
    return std::ranges::count(cleaned.bytes, 255);
  };
  EXPECT_EQ(area_with({.holes = CleanParams::all}), 15);
  EXPECT_EQ(area_with({.specks = 1}), 13);
  EXPECT_EQ(area_with({.clear_border = true}), 5);
  EXPECT_EQ(area_with({.keep_largest = true, .connectivity = 4}), 8);
  EXPECT_THROW(area_with({.connectivity = 6}), ArgumentError);
}

}  // namespace
}  // namespace kernelscope::test
