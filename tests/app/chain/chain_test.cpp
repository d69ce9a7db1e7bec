// The chain and comparing, on the host and on the device.
#include "app/chain/reshape.hpp"
#include "tests/app/chain/chain_in.hpp"
#include "tests/app/chain/compute_answer.hpp"

namespace kernelscope {
namespace {

class ChainIn : public InEitherMemory {};
INSTANTIATE_IN_BOTH_MEMORIES(ChainIn);

TEST_P(ChainIn, OneChainServesChangingSizesAndOperations) {
  Chain chain(stream.get());
  for (const Size size : {Size{70, 50}, Size{1, 3000}, Size{3000, 1}, Size{131, 97}, Size{1, 1}}) {
    const test::Pixels picture = test::noise(size, size.width, 3);
    chain.load(as_rgb(picture));
    for (const Operation operation : operations()) {
      const Settings settings = settings_for(operation, {"edges"});
      Chain fresh;
      fresh.load(as_rgb(picture));
      EXPECT_EQ(
          compare(compute_answer(chain, settings), compute_answer(fresh, by_reference(settings)))
              .description,
          "");
    }
  }
}

TEST_P(ChainIn, OnlyTheStepsThatRanHaveOutputs) {
  test::Pixels gray = test::patchwork({40, 30}, 1);
  Chain chain(stream.get());
  chain.load(gray.view());
  chain.run(settings_for(Operation::canny));
  EXPECT_EQ(chain.last_input().data, chain.output(Operation::blur).data);
  chain.run(settings_for(Operation::label));
  chain.wait();
  EXPECT_TRUE(chain.output(Operation::blur).empty());
  EXPECT_EQ(chain.output(Operation::gray).data, gray.bytes.data());
  EXPECT_EQ(chain.output().memory, GetParam());
  EXPECT_EQ(chain.output().sample, Sample::u32);
}

TEST_P(ChainIn, BoxesGrowTheirCapacityAndLeaveNothingOver) {
  test::Pixels crowded = crowded_mask();
  test::Pixels empty({200, 100});
  Chain chain(stream.get());
  chain.load(crowded.view<std::uint32_t>());
  EXPECT_EQ(compute_answer(chain, settings_for(Operation::boxes)).findings.boxes.size(), 20000U);
  chain.load(empty.view());
  EXPECT_TRUE(compute_answer(chain, settings_for(Operation::boxes)).findings.boxes.empty());
}

TEST_P(ChainIn, AnAbsorbedThresholdGivesWhatTheTwoStepsDo) {
  test::Pixels gray = test::patchwork({140, 30}, 1);
  Chain chain(stream.get());
  chain.load(gray.view());
  Settings settings =
      settings_for(Operation::label, {.given = {{"--threshold", no_number}, {"--invert", 1}}});
  const Answer fused = compute_answer(chain, settings);
  Figures figures = chain.figures();
  EXPECT_TRUE(chain.output(Operation::threshold).empty());
  settings[Operation::threshold].version = "reference";
  EXPECT_EQ(compare(compute_answer(chain, settings).pixels.view(), fused.pixels.view()).description,
            "");
  EXPECT_FALSE(chain.output(Operation::threshold).empty());
  EXPECT_EQ(chain.figures()[Operation::threshold]["threshold"],
            figures[Operation::threshold]["threshold"]);
  EXPECT_EQ(chain.figures()[Operation::label]["count"], figures[Operation::label]["count"]);
}

TEST_P(ChainIn, EachStepOfOneOperationHasItsOwnOutputAndFigures) {
  using enum Operation;
  // A speck, and a bar with a gap of one pixel.
  test::Pixels picture = test::paint({40, 20}, [](int x, int y) {
    return (x == 3 && y == 3) || (y >= 8 && y < 14 && x >= 10 && x < 30 && x != 20) ? 200 : 10;
  });
  Settings settings =
      chain_of({Values(gray), Values(threshold).set("level", 99),
                Values(morph).set("action", "open"), Values(morph).set("action", "close"),
                Values(threshold).set("level", 7), Values(label), Values(boxes)});
  settings.memory = GetParam();
  Chain chain(stream.get());
  chain.load(picture.view());
  EXPECT_EQ(compute_answer(chain, settings).findings.boxes,
            (std::vector<Box>{{1, 10, 8, 29, 13, 120}}));
  EXPECT_NE(chain.output(morph).data, chain.output({morph, 1}).data);
  EXPECT_EQ(chain.figures().at(threshold).at("threshold"), 99U);
  EXPECT_EQ(chain.figures().at({threshold, 1}).at("threshold"), 7U);
}

TEST(Chain, EachStepMayRunInEitherMemory) {
  SKIP_WITHOUT_GPU();
  const test::Pixels picture = test::noise({131, 97}, 1, 3);
  const OwnedStream stream = make_stream();
  Chain chain(stream.get());
  chain.load(as_rgb(picture));
  Settings settings = command_settings(Operation::boxes, {"edges"});
  const Answer expected = compute_answer(chain, by_reference(settings));
  for (unsigned on_cpu = 0; on_cpu < 1U << operations_of(settings).size(); ++on_cpu) {
    unsigned bits = on_cpu;
    for (const Operation step : operations_of(settings))
      settings[step].version = std::exchange(bits, bits >> 1U) % 2 != 0 ? "cpu" : "";
    EXPECT_EQ(compare(compute_answer(chain, settings), expected).description, "") << on_cpu;
  }
}

TEST(Chain, AnInputOfTheWrongKindIsRefused) {
  test::Pixels ids({4, 4}, 2);
  const test::Pixels colour({4, 4}, 3);
  Chain chain;
  chain.load(ids.view<std::uint16_t>());
  EXPECT_THROW(chain.run(by_reference(command_settings(Operation::sobel))), ArgumentError);
  chain.load(as_rgb(colour));
  EXPECT_THROW(chain.run(by_reference(command_settings(Operation::boxes))), ArgumentError);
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

TEST(Reshape, TilesCutsAndChangesTheWidthOfIds) {
  test::Pixels ids = test::paint({3, 2}, [](int x, int y) { return x - y; }, 2);
  const AnyImage tiles = tiled(ids.view<std::int16_t>(), {4, 3});
  const AnyImage narrow = with_id_width(tiles.view(), 1);
  EXPECT_EQ(std::vector(narrow.view().row(0), narrow.view().row(3)),
            (std::vector<std::uint8_t>{0, 1, 2, 0, 0, 0, 1, 0, 0, 1, 2, 0}));
  EXPECT_THROW(with_id_width(ids.view<std::uint16_t>(), 1), ArgumentError);
}

}  // namespace
}  // namespace kernelscope
