// A saved run of bench, as marks on the ladder.
#include <nlohmann/json.hpp>

#include "app/io/output/output_file.hpp"
#include "tests/app/viewer/fixture.hpp"

namespace kernelscope::test {
namespace {

using SavedRun = Window;

TEST_F(SavedRun, MarksTheBarsOnlyWhileTheWorkIsTheSame) {
  Driver& window = start(startup_for(Operation::blur, {611, 397}, {{"--blur", 7}}));
  const live::Image& image = *window.state().image;
  nlohmann::json rows;
  for (const auto& [kernel, time] : {std::pair("reference", 1e7), {"cpu", 0.1}}) {
    rows.push_back({{"op", "blur"},
                    {"kernel", kernel},
                    {"width", 611},
                    {"height", 397},
                    {"batch", 1},
                    {"median_us", time},
                    {"spread_us", 0},
                    {"samples", 9},
                    {"gpu", "Another GPU"},
                    {"checksum", checksum_of(image.input_with(*image.pixels))},
                    {"values", "gray; blur size=7"}});
  }
  io::write_file(scratch / "old.json", rows.dump());
  window.open(scratch / "old.json");
  window.until_says("White marks: old.json, from Another GPU");
  window.until_rest();
  EXPECT_GT(window.point_in("Baseline of reference").x, window.point_in("Baseline of cpu").x + 40);

  window.type_into("Blur Size", "9");
  window.until_says("old.json is of other work");
  EXPECT_FALSE(window.transcript().controls.contains("Baseline of cpu"));
}

}  // namespace
}  // namespace kernelscope::test
