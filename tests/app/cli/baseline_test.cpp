// bench against a saved run. Its times are edited, so that no test depends on this machine's speed.
#include <nlohmann/json.hpp>

#include "app/measure/saved_bench.hpp"
#include "tests/app/cli/shell.hpp"

namespace kernelscope::test {
namespace {

class BenchBaseline : public Shell {
 protected:
  static constexpr std::string_view work =
      "bench blur --size 200x100 --blur 7 --kernel cpu --repeat 1 ";

  void save_baseline(double median_us, const std::string& kernel = "cpu") {
    saved = nlohmann::json::parse(succeeds(std::string(work) + "--format json").out);
    saved[0].update({{"median_us", median_us}, {"spread_us", 0}, {"kernel", kernel}});
    write("old.json", saved.dump());
  }

  const std::string against = std::string(work) + "--baseline old.json ";
  nlohmann::json saved;
};

TEST_F(BenchBaseline, TheJsonNamesTheWorkAndEachChangeStandsBesideItsNoise) {
  save_baseline(1e9);
  EXPECT_EQ(saved[0]["input"], "shapes");
  EXPECT_EQ(saved[0]["values"], "gray; blur size=7");
  EXPECT_TRUE(saved[0].contains("gpu") && saved[0].contains("driver"));
  const Record row = records_of(succeeds(against + "--slower-than 0 --format csv").out).at(0);
  EXPECT_EQ(row.at("baseline_us"), "1000000000.00");
  EXPECT_NEAR(std::stod(row.at("change_percent")), -100, 1);
  EXPECT_EQ(row.at("noise_percent"), "1.0");
  EXPECT_EQ(row.at("note"), "faster");
}

TEST_F(BenchBaseline, SlowerThanFailsOnlyPastItsPercentageAndWhereNothingWasCompared) {
  save_baseline(0.01);
  succeeds(against);
  EXPECT_TRUE(holds(fails(against + "--slower-than 5").err, "% slower than in old.json"));
  succeeds(against + "--slower-than 1e15%");
  save_baseline(1e9, "gone");
  EXPECT_TRUE(holds(succeeds(against).out, "not in the baseline"));
  EXPECT_TRUE(holds(fails(against + "--slower-than 5").err, "none was judged"));
  is_refused(std::string(work) + "--slower-than 5");
}

TEST_F(BenchBaseline, OtherWorkIsAWrongCallButARenamedInputIsNot) {
  save_baseline(1e9);
  for (const auto& [other, words] :
       {std::pair("--size 100x200", "its size is 200x100, not 100x200"),
        {"--seed 1", "had other pixels"},
        {"--bits 16", "had other pixels"},
        {"--batch 2", "not 2 of 200x100"},
        {"--blur 9", "not 'gray; blur size=9'"}})
    EXPECT_TRUE(holds(is_refused(against + other).err, words));
  EXPECT_TRUE(
      holds(is_refused("bench sobel --kernel cpu --baseline old.json").err, "no timing of sobel"));
  succeeds("generate shapes --size 200x100 -o same.png");
  succeeds(against + "same.png");
}

TEST_F(BenchBaseline, AFileThatIsNoBaselineIsRefused) {
  for (const std::string text : {"", "{}", "[]", "[1]", R"([{"op": "blur", "median_us": 3}])",
                                 R"([{"checksum": 1, "median_us": "3"}])"}) {
    write("old.json", text);
    EXPECT_TRUE(holds(is_refused(against).err, "make a baseline with"));
  }
}

TEST(TimeChange, IsInPercentOfTheEarlierTimeWithBothSpreadsAsItsNoise) {
  const TimeChange change({200, 3, 51}, {250, 5, 51});
  EXPECT_DOUBLE_EQ(change.change, 25);
  EXPECT_DOUBLE_EQ(change.noise, 4);
}

}  // namespace
}  // namespace kernelscope::test
