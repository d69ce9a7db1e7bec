// From a picture to a count with a click or two, and on to its exports.
#include "tests/app/viewer/counting_fixture.hpp"

namespace kernelscope::test {
namespace {

TEST_F(Count, OneClickCountsRealNuclei) {
  SKIP_WITHOUT_DATA();
  for (const auto& [field, objects] : {std::pair("a02", 104), {"k12", 200}, {"f22", 137}}) {
    Driver& window = start_on(data_file(std::string("objects/bbbc039_") + field + ".png"));
    window.until_shown();
    window.click("The chain for counting");
    EXPECT_EQ(count(), objects) << field;
    EXPECT_FALSE(window.transcript().controls.contains("Take the other side"));
  }
}

TEST_F(Count, OffersToInvertDarkObjectsAndSaysWhenItSeesOnlyNoise) {
  const auto open_field = [&](int depth) -> Driver& {
    Pixels field = paint({200, 120}, [&](int x, int y) {
      return 180 + scramble(x, y, 0) % 20 - (x % 50 / 20 == 1 && y / 20 == 2 ? depth : 0);
    });
    Driver& window = start_on(io::write_picture(scratch / "field.png", field.view()));
    window.until_shown();
    window.click("The chain for counting");
    window.until_rest();
    return window;
  };
  const std::string noise = " This seems to be an empty field's noise. Raise At least. ";
  EXPECT_TRUE(open_field(0).says(noise));
  Driver& window = open_field(120);
  EXPECT_FALSE(window.says(noise));
  window.click("Take the other side");
  window.until_rest();
  EXPECT_EQ(count(), 4);
  EXPECT_FALSE(window.transcript().controls.contains("Take the other side"));

  window.click("Export");
  window.click("Summary");
  window.until_rest();
  EXPECT_EQ(records_of(text_of(scratch / "field-measure-summary.csv")).at(0).at("count"), "4");
}

TEST_F(Count, AClickPicksAColourAndShiftWidensToAnother) {
  // Two reds on either side of hue 0, a yellow and a blue, on gray.
  Pixels sweets = paint(
      {200, 100},
      [](int x, int y) {
        return x % 50 < 20 || y / 30 != 1
                   ? 0xb0b0b0
                   : std::array{0x1000c8, 0x0010c8, 0x10d0e0, 0xc82010}.at(x / 50);
      },
      3);
  const HostColorView picture{sweets.bytes.data(), 200, 100, sweets.row_bytes(), Channels::rgb};
  Driver& window = start_on(io::write_picture(scratch / "sweets.png", picture));
  window.until_shown();
  window.click("The chain for colours");
  const auto whole_count = [&] {
    window.until_rest();
    return window.results().whole->count();
  };
  EXPECT_EQ(whole_count(), 4);
  window.click(window.point_of_pixel(35, 45));
  EXPECT_EQ(whole_count(), 2);
  window.send({"keydown", "shift"});
  window.click(window.point_of_pixel(135, 45));
  window.send({"keyup", "shift"});
  EXPECT_EQ(whole_count(), 3);
  window.click("Step Measure");
  expect_one_table("sweets-measure.csv");

  window.add_step("Gray", "");
  using enum Operation;
  EXPECT_EQ(window.state().running(),
            (std::vector<StepId>{gray, threshold, clean, watershed, measure}));
  window.add_step("Color", "");
  EXPECT_EQ(window.state().running(), (std::vector<StepId>{color, clean, watershed, measure}));
}

TEST_F(Count, AnExportForTrainingAsksWhatAMasksIdsAre) {
  Driver& window = start_on(write_squares("squares.png"));
  window.until_shown();
  const auto first_line = [&](const char* answer, const char* file) {
    window.click("Export");
    window.click("YOLO with polygons");
    window.click(answer);
    window.until_rest();
    return lines_of(text_of(scratch / file)).at(0);
  };
  const std::string square = " 0.85 0.333333333 0.9 0.333333333 0.9 0.416666667 0.85 0.416666667";
  EXPECT_EQ(first_line("Ids are classes", "squares-boxes-yolo-seg.txt"), "5" + square);
  EXPECT_EQ(first_line("Ids are instances of one class", "squares-boxes-yolo-seg-2.txt"),
            "0" + square);
  EXPECT_NE(text_of(scratch / "squares-boxes-yolo-seg.yaml").find("\n  5: \"5\"\n"),
            std::string::npos);
  EXPECT_TRUE(
      text_of(scratch / "squares-boxes-yolo-seg-2.yaml").ends_with("names:\n  0: \"object\"\n"));

  window.add_step("Clean", "");
  window.type_into("Clean Specks", "9");
  window.click("Step Boxes");
  EXPECT_EQ(count(), 2);
  expect_reference_on_show();
}

}  // namespace
}  // namespace kernelscope::test
