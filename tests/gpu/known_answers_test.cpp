// Answers that are known without running any version, most of which other libraries got wrong.
#include <algorithm>

#include "tests/gpu/suite.hpp"

namespace kernelscope::test {
namespace {

std::ptrdiff_t edge_pixels(const Case& done) { return std::ranges::count(done.output.bytes, 255); }

// Every pixel has its own id, from all over the 32 bits.
Pixels distinct_ids(Size size) {
  return paint(size, [&](int x, int y) { return (y * size.width + x + 1U) * 2654435761U; }, 4);
}

TEST_P(BlurVersion, TinySigmaChangesNothing) {
  const Case done = answer(noise({131, 45}, 1), {{{"size", 9}, {"sigma", 0.2}}});
  EXPECT_EQ(done.output.bytes, done.input.bytes);
}

TEST_P(CannyVersion, StepGivesOneColumnFromFirstRowToLast) {
  const Case done = answer(paint({16, 16}, [](int x, int) { return x < 8 ? 0 : 255; }));
  EXPECT_EQ(done.output.bytes, paint({16, 16}, [](int x, int) { return x == 7 ? 255 : 0; }).bytes);
}

TEST_P(CannyVersion, KeepsWeakChainWithOneStrongEnd) {
  const auto chain = [](int start) {
    return paint({4096, 16}, [&](int x, int y) { return y < 8 ? 0 : std::max(20, start - x); });
  };
  EXPECT_EQ(edge_pixels(answer(chain(50))), 4096);
  EXPECT_EQ(edge_pixels(answer(chain(20))), 0);
}

TEST_P(CannyVersion, FollowsWeakSpiralOutFromItsStrongEnd) {
  // Each side of the line is an edge, and the line covers half of the image.
  constexpr Size size{100, 76};
  EXPECT_GT(edge_pixels(answer(spiral(size, 4))), size.pixels() / 5);
  EXPECT_EQ(edge_pixels(answer(spiral(size, 4, 20, 20))), 0);
}

TEST_P(LabelVersion, SnakeIsOneComponent) {
  const Case done = answer(snake({257, 257}));
  EXPECT_EQ(done.findings.figures.front(), 1);
  EXPECT_EQ(std::ranges::count(done.output.bytes, 1), 33281);
}

TEST_P(LabelVersion, EveryDotIsAComponent) {
  EXPECT_EQ(answer(dots({15, 15})).findings.figures.front(), 64);
  EXPECT_EQ(answer(dots({513, 513})).findings.figures.front(), 66049);
}

TEST_P(LabelVersion, DiagonalTouchesJoinOnlyWhen8Connected) {
  const Pixels board = checkerboard({66, 34});
  EXPECT_EQ(answer(board).findings.figures.front(), 1);
  EXPECT_EQ(answer(board, {{{"connectivity", 4}}}).findings.figures.front(), 1122);
}

TEST_P(LabelVersion, BreaksOtsuTiesAsTheReferenceDoes) {
  Cases cases;
  for (std::uint32_t seed = 0; seed < 500; ++seed) {
    cases.emplace_back(operation(), "stripes", tied_levels(seed),
                       Variant{{{"threshold", no_number}}});
  }
  Rig rig(version(), cases);
  for (const Case& each : cases) ASSERT_TRUE(rig.check(each));
}

// OpenCV takes a class of under FLT_EPSILON of the pixels for empty, though it may split best.
class TunedLabel : public EveryVersion {};
INSTANTIATE(TunedLabel, version.operation == Operation::label && version.name == "tuned");

TEST_P(TunedLabel, OtsuPassesOverALonePixelAmongMillions) {
  const Variant otsu{{{"threshold", no_number}}};
  for (const int lone : {0, 255}) {
    const auto nearly_flat = [&](int x, int y) {
      return x + y == 0 ? lone : 100 + (y == 9 ? 1 : 0);
    };
    EXPECT_EQ(answer(paint({4100, 2050}, nearly_flat), otsu).findings.figures.back(), 100U);
  }
}

TEST_P(BoxesVersion, CornersAreInclusive) {
  const auto object = [](int x, int y) { return x >= 2 && x <= 4 && y >= 1 && y <= 2 ? 255 : 0; };
  EXPECT_EQ(answer(paint({10, 10}, object)).findings.boxes,
            (std::vector<Box>{{255, 2, 1, 4, 2, 6}}));
}

TEST_P(BoxesVersion, EmptyMaskBetweenTwoOthersHasNoBoxes) {
  const Cases cases{typical_case(operation(), {200, 90}, {}, 1),
                    {operation(), "zeros", Pixels({200, 90}), {}},
                    typical_case(operation(), {200, 90}, {}, 2)};
  ASSERT_TRUE(cases[1].findings.boxes.empty());
  Rig rig(version(), cases);
  for (const Case& each : cases) ASSERT_TRUE(rig.check(each));
}

TEST_P(BoxesVersion, SparseIdsNeedLittleMemory) {
  const Pixels ids = row_of({0, 2, 16777215, 4294967295}, 4);
  EXPECT_EQ(answer(ids, {.input_bytes = 4}).findings.boxes,
            (std::vector<Box>{
                {2, 1, 0, 1, 0, 1}, {16777215, 2, 0, 2, 0, 1}, {4294967295, 3, 0, 3, 0, 1}}));
  EXPECT_LT(Rig(version(), ids.size, 3).any().workspace_bytes(), 4 << 20);
}

TEST_P(LabelVersion, FromIdsJoinsOnlyEqualIdsAndLetsDiagonalsCross) {
  constexpr std::array<std::array<int, 5>, 2> rows{{{7, 9, 0, 7, 7}, {9, 7, 0, 9, 7}}};
  const Pixels ids = paint({5, 2}, [&](int x, int y) { return rows.at(y).at(x); });
  const auto labels = [&](double connectivity, double background) {
    const Pixels output =
        answer(ids, {{{"from_ids", 1}, {"connectivity", connectivity}, {"background", background}}})
            .output;
    std::vector<std::uint32_t> all(10);
    for (int i = 0; i < 10; ++i) all[i] = output.at(i % 5, i / 5);
    return all;
  };
  EXPECT_EQ(labels(8, 0), (std::vector<std::uint32_t>{1, 2, 0, 3, 3, 2, 1, 0, 4, 3}));
  EXPECT_EQ(labels(4, 0), (std::vector<std::uint32_t>{1, 2, 0, 3, 3, 4, 5, 0, 6, 3}));
  EXPECT_EQ(labels(8, 7), (std::vector<std::uint32_t>{0, 1, 2, 0, 0, 1, 0, 2, 3, 0}));
}

TEST(Label, ItsClassTakesIds) {
  Pixels ids = row_of({3, 3, 4, 0, 0xffff, 4}, 2);
  Pixels labels(ids.size, 4);
  Label label(ids.size, {.version = "cpu"});
  label.from_ids(ids.view<std::int16_t>(), labels.view<std::uint32_t>(), {.background = 3});
  EXPECT_EQ(labels.bytes, row_of({0, 0, 1, 2, 0, 3}, 4).bytes);
  EXPECT_EQ(label.download().count, 3U);
}

TEST_P(BoxesVersion, NegativeIdsAreBackgroundEvenWhenZeroIsNot) {
  const Variant variant{
      .values = {{"background", no_number}}, .input_bytes = 4, .signed_ids = true};
  EXPECT_EQ(answer(row_of({0xffffffff, 0, 0x80000000, 0x7fffffff}, 4), variant).findings.boxes,
            (std::vector<Box>{{0, 1, 0, 1, 0, 1}, {0x7fffffff, 3, 0, 3, 0, 1}}));
}

TEST_P(BoxesVersion, FindsAMillionObjects) {
  static const Cases cases{
      {operation(), "distinct", distinct_ids({1000, 1000}), {.input_bytes = 4}}};
  ASSERT_EQ(cases.front().findings.boxes.size(), 1'000'000);
  if (version().name != "reference") {
    EXPECT_TRUE(Rig(version(), cases).check(cases.front()));
  }
}

TEST_P(TableVersion, FindsEvery16BitId) {
  const Pixels ids = paint({512, 256}, [](int x, int y) { return x / 2 * 256 + y; }, 2);
  EXPECT_EQ(answer(ids, {.input_bytes = 2}).findings.boxes.size(), 65535);
}

TEST_P(TableVersion, ReportsOverflowAndThenWorksAgain) {
  constexpr std::uint32_t capacity = 20;
  constexpr Size size{300, 40};
  Rig rig(version(), size, capacity);
  for (const int bytes : {1, 2, 4}) {
    const auto with_ids = [&](std::uint32_t count) {
      const auto id = [&](int x, int y) { return 1 + (y * size.width + x) / 3 % count; };
      return Case(operation(), "runs of 3", paint(size, id, bytes), {.input_bytes = bytes});
    };
    const Case full = with_ids(capacity);
    for (const Case& too_many : {with_ids(capacity + 1), with_ids(4000)}) {
      rig.load(too_many);
      rig.enqueue();
      try {
        static_cast<void>(rig.any().download(rig.stream()));
        FAIL() << "no overflow was reported for " << too_many.findings.boxes.size() << " ids";
      } catch (const CapacityError& error) {
        ASSERT_GT(error.needed(), capacity) << too_many.name;
        ASSERT_LE(error.needed(), too_many.findings.boxes.size()) << too_many.name;
      }
      ASSERT_TRUE(rig.check(full));
    }
  }
}

}  // namespace
}  // namespace kernelscope::test
