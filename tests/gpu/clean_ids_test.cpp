// Clean's answers on ids that are known without running any version.
#include <string>

#include "kernelscope/clean.hpp"
#include "tests/gpu/suite.hpp"

namespace kernelscope::test {
namespace {

Pixels drawn(const std::vector<std::string>& rows) {
  return paint(
      {static_cast<int>(rows[0].size()), static_cast<int>(rows.size())},
      [&](int x, int y) { return rows[y][x] == '.' ? 0 : 1000 * (rows[y][x] - '0'); }, 2);
}

class CleanIds : public EveryVersion {
 protected:
  static void expect(Variant variant, const std::vector<std::string>& before,
                     const std::vector<std::string>& after) {
    variant.values.emplace_back("from_ids", 1);
    variant.input_bytes = 2;
    EXPECT_EQ(answer(drawn(before), variant).output.bytes, drawn(after).bytes);
  }
};
INSTANTIATE(CleanIds, version.operation == Operation::clean);

TEST_P(CleanIds, FillsOnlyTheHolesThatTouchOneObject) {
  expect({{{"holes", no_number}}},
         {"1112233.44444", "1.12..3.4...4", "1112233.4.4.4", "........4...4", "........44444"},
         {"1112233.44444", "1112..3.4...4", "1112233.4.4.4", "........4...4", "........44444"});
}

TEST_P(CleanIds, JudgesEachRegionApartFromThoseItTouches) {
  const std::vector<std::string> cells{"11.....", "1122.2.", ".3322..", "......."};
  expect({{{"clear_border", 1}}}, cells, {".......", "..22.2.", ".3322..", "......."});
  expect({{{"specks", 2}, {"connectivity", 4}}}, cells,
         {"11.....", "1122...", "...22..", "......."});
  expect({{{"keep_largest", 1}}}, cells, {".......", "..22.2.", "...22..", "......."});
}

TEST_P(CleanIds, MatchesWhereManyHolesTouchOneObjectOrTwo) {
  for (std::uint32_t seed = 0; seed < 8; ++seed) {
    const Pixels ids = paint({150, 70}, [&](int x, int y) {
      return scramble(x, y, seed) % (3 + seed) == 0
                 ? 0
                 : 1 + scramble((x + y / 3) / 9, y / 7, seed) % 4;
    });
    const Case found = answer(ids, {{{"from_ids", 1},
                                     {"holes", seed < 4 ? no_number : 2},
                                     {"connectivity", seed % 2 == 0 ? 8 : 4}}});
    EXPECT_NE(found.output.bytes, ids.bytes);
  }
}

TEST(CleanIdsClass, NeedsABackgroundThatTheIdsCanHold) {
  Pixels ids = row_of({9, 7, 7, 255});
  Pixels cleaned(ids.size);
  Clean clean(ids.size, {.version = "cpu"});
  clean.from_ids(ids.view(), cleaned.view(), {.specks = 1}, 255);
  EXPECT_EQ(cleaned.bytes, row_of({255, 7, 7, 255}).bytes);
  EXPECT_THROW(clean.from_ids(ids.view(), cleaned.view(), {}, 256), ArgumentError);
}

}  // namespace
}  // namespace kernelscope::test
