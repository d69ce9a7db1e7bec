// The chain, comparing and measuring, on the host and on the device.
#include "app/pipeline/compare.hpp"
#include "app/pipeline/measure.hpp"
#include "app/pipeline/reshape.hpp"
#include "tests/support/content.hpp"
#include "tests/support/environment.hpp"

namespace kernelscope::pipeline {
namespace {

HostColorView as_rgb(const test::Pixels& pixels) {
  return {pixels.bytes.data(), pixels.size.width, pixels.size.height, pixels.row_bytes()};
}

class ChainIn : public testing::TestWithParam<Memory> {
 protected:
  void SetUp() override {
    if (GetParam() == Memory::host) return;
    SKIP_WITHOUT_GPU();
    stream = detail::make_stream();
  }

  static Settings settings_for(Operation operation, std::optional<Source> source = {}) {
    Settings settings = default_settings(operation, source);
    settings.version = default_version(operation, GetParam()).name;
    return settings;
  }

  detail::OwnedStream stream;
};

INSTANTIATE_TEST_SUITE_P(Memory, ChainIn, testing::Values(Memory::host, Memory::device),
                         [](const auto& memory) {
                           return memory.param == Memory::host ? "host" : "device";
                         });

TEST_P(ChainIn, OneChainServesChangingSizesAndOperations) {
  Chain chain(stream.get());
  for (const Size size : {Size{70, 50}, Size{1, 3000}, Size{3000, 1}, Size{131, 97}, Size{1, 1}}) {
    const test::Pixels picture = test::noise(size, size.width, 3);
    chain.load(as_rgb(picture));
    for (const Operation operation : operations()) {
      const Settings settings = settings_for(operation, Source::edges);
      Chain fresh;
      fresh.load(as_rgb(picture));
      EXPECT_EQ(
          compare(compute_answer(chain, settings), reference_answer(fresh, settings)).description,
          "");
    }
  }
}

TEST_P(ChainIn, OnlyTheStagesThatRanHaveOutputs) {
  test::Pixels gray = test::patchwork({40, 30}, 1);
  Chain chain(stream.get());
  chain.load(gray.view());
  chain.run(settings_for(Operation::canny));
  EXPECT_EQ(chain.operation_input().data, chain.output(Operation::blur).data);
  chain.run(settings_for(Operation::label));
  chain.wait();
  EXPECT_TRUE(chain.output(Operation::blur).empty());
  EXPECT_EQ(chain.output(Operation::gray).data, chain.chain_input().data);
  EXPECT_EQ(chain.output().memory, GetParam());
  EXPECT_EQ(chain.output().sample_bytes, 4);
}

TEST_P(ChainIn, BoxesGrowTheirCapacityAndLeaveNothingOver) {
  test::Pixels crowded =
      test::paint({200, 100}, [](int x, int y) { return 1 + 1000 * (x + 200 * y); }, 4);
  test::Pixels empty({200, 100});
  Chain chain(stream.get());
  chain.load(crowded.view<std::uint32_t>());
  EXPECT_EQ(compute_answer(chain, settings_for(Operation::boxes)).boxes.size(), 20000U);
  chain.load(empty.view());
  EXPECT_TRUE(compute_answer(chain, settings_for(Operation::boxes)).boxes.empty());
}

TEST_P(ChainIn, AMeasurementHasItsSamplesAndLeavesTheRightAnswer) {
  test::Pixels gray = test::patchwork({64, 64}, 2);
  Chain chain(stream.get());
  chain.load(gray.view());
  const Settings settings = settings_for(Operation::canny);
  const Answer expected = reference_answer(chain, settings);
  const Measurement measured =
      Meter(chain).measure(settings, {.repeats = 5, .budget = Seconds(600), .with_stages = true});
  EXPECT_EQ(measured.timing.samples, 5);
  EXPECT_EQ(measured.stages.empty(), GetParam() == Memory::host);
  EXPECT_EQ(measured.facts.size(), measured.stages.size());
  EXPECT_FALSE(compare(download_answer(chain), expected).any());
  EXPECT_TRUE(Meter(chain).measure(settings, {.cancelled = [] { return true; }}).gave_up);
}

TEST(Chain, AnInputOfTheWrongKindIsRefused) {
  test::Pixels ids({4, 4}, 2);
  const test::Pixels colour({4, 4}, 3);
  Chain chain;
  chain.load(ids.view<std::uint16_t>());
  EXPECT_THROW(reference_answer(chain, default_settings(Operation::sobel)), ArgumentError);
  chain.load(as_rgb(colour));
  EXPECT_THROW(reference_answer(chain, default_settings(Operation::boxes)), ArgumentError);
}

TEST(Deadline, StopsOnlyAVersionThatSynchronises) {
  Deadline waits({.synchronises = true}, Seconds(-1));
  Deadline queues({.synchronises = false}, Seconds(-1));
  EXPECT_THROW(waits.before({}, nullptr), Stopped);
  EXPECT_NO_THROW(queues.before({}, nullptr));
}

TEST(Compare, NamesTheFirstDifferingRowAndColumn) {
  test::Pixels expected({9, 9}, 4);
  test::Pixels actual = expected;
  actual.set(1, 8, 5);
  actual.set(7, 2, 70000);
  EXPECT_EQ(compare(actual.view<std::uint32_t>(), expected.view<std::uint32_t>()).description,
            "2 pixels differ, first at row 2, column 7: 70000, not 0");
}

TEST(Compare, CountsMissingExtraAndWrongBoxes) {
  const std::vector<Box> expected{{1, 4, 3, 5, 5, 6}, {2, 0, 0, 0, 0, 1}, {5, 0, 0, 1, 1, 4}};
  const std::vector<Box> actual{{2, 0, 0, 0, 0, 1}, {5, 0, 0, 1, 1, 3}, {9, 0, 0, 0, 0, 1}};
  EXPECT_EQ(compare(actual, expected).description,
            "3 boxes differ, first at row 3, column 4: id 1 has no box, not (4, 3) to (5, 5) with "
            "area 6");
  EXPECT_FALSE(compare(expected, expected).any());
}

TEST(Floor, CountsWhatMustBeReadAndWritten) {
  const test::Pixels colour({10, 10}, 3);
  test::Pixels ids({10, 10}, 2);
  EXPECT_EQ(floor_bytes(default_settings(Operation::gray), as_rgb(colour)), 400U);
  EXPECT_EQ(floor_bytes(default_settings(Operation::canny), as_rgb(colour)), 200U);
  EXPECT_EQ(floor_bytes(default_settings(Operation::canny), as_rgb(colour), true), 400U);
  EXPECT_EQ(floor_bytes(default_settings(Operation::label), as_rgb(colour)), 500U);
  EXPECT_EQ(floor_bytes(default_settings(Operation::boxes), ids.view<std::uint16_t>()), 200U);
}

TEST(Sweep, TriesOnlyAcceptedShapesAndThePreferredOne) {
  const BlockRule rule{.preferred = {32, 3}, .width_step = 32, .max_width = 32, .max_threads = 128};
  EXPECT_EQ(sweep_shapes(rule), (std::vector<BlockShape>{{32, 1}, {32, 2}, {32, 3}, {32, 4}}));
}

TEST(Reshape, TilesCutsAndChangesTheWidthOfIds) {
  test::Pixels ids = test::paint({3, 2}, [](int x, int y) { return x - y; }, 2);
  const RasterStore tiles = tiled(ids.view<std::int16_t>(), {4, 3});
  const RasterStore narrow = with_id_width(tiles.raster(), 1);
  EXPECT_EQ(std::vector(narrow.row(0), narrow.row(3)),
            (std::vector<std::uint8_t>{0, 1, 2, 0, 0, 0, 1, 0, 0, 1, 2, 0}));
  EXPECT_THROW(with_id_width(ids.view<std::uint16_t>(), 1), ArgumentError);
}

}  // namespace
}  // namespace kernelscope::pipeline
