// Watershed in the commands, as its own and in label's place.
#include <fmt/format.h>

#include <tuple>

#include "tests/app/cli/shell.hpp"

namespace kernelscope::test {
namespace {

class WatershedCommand : public Shell {
 protected:
  // Two squares of 9, whose peaks are 4 above the one pixel between them.
  WatershedCommand() {
    const auto is_inside = [](int x, int y) {
      return x % 20 != 0 && y % 10 != 0 && (x != 10 || y == 5);
    };
    save("mask.png", paint({21, 11}, [&](int x, int y) { return is_inside(x, y) ? 255 : 0; }));
    save("photo.png",
         paint({21, 11}, [&](int x, int y) { return (is_inside(x, y) ? 200 : 20) + x; }));
    save("ids.png",
         paint({21, 11}, [&](int x, int y) { return is_inside(x, y) ? 1 + x / 10 : 0; }));
  }

  const Lines parted{"1,1,1,10,9,82", "2,11,1,19,9,81"};
  const Lines whole{"1,1,1,19,9,163"};
};

TEST_F(WatershedCommand, PartsAMaskOrAPictureInEveryCommandThatLabels) {
  EXPECT_EQ(succeeds("watershed mask.png -o a.png").out, "a.png: 2 components\n");
  EXPECT_EQ(boxes("a.png"), parted);
  succeeds("label photo.png -o b.png --threshold 100 --watershed --kernel reference");
  EXPECT_EQ(read("b.png"), read("a.png"));
  for (const char* command : {"boxes", "measure"}) {
    EXPECT_EQ(boxes("mask.png --watershed", command), parted);
    EXPECT_EQ(boxes("photo.png --threshold otsu --watershed", command), parted);
    EXPECT_EQ(boxes("photo.png --threshold otsu", command), whole);
    EXPECT_EQ(boxes("mask.png --tolerance 3.9", command), parted);
    EXPECT_EQ(boxes("mask.png --watershed --tolerance 4", command), whole);
  }
}

TEST_F(WatershedCommand, TakesThePlaceOfAPresetsLabel) {
  const auto write_preset = [&](const char* label) {
    write("p.json", fmt::format(R"({{"kernelscope_chain": 2, "steps": [{{"op": "gray"}},
        {{"op": "threshold", "level": 100}}, {}, {{"op": "boxes"}}]}})",
                                label));
  };
  write_preset(R"({"op": "label"})");
  EXPECT_EQ(boxes("photo.png --preset p.json"), whole);
  EXPECT_EQ(boxes("photo.png --preset p.json --watershed"), parted);
  write_preset(R"({"op": "watershed", "tolerance": 5})");
  EXPECT_EQ(boxes("photo.png --preset p.json --watershed"), whole);
  EXPECT_EQ(boxes("photo.png --preset p.json --tolerance 1"), parted);
  write_preset(R"({"op": "label", "invert": true})");
  EXPECT_TRUE(
      holds(is_refused("boxes photo.png --preset p.json --watershed").err, "label inverts"));
}

TEST_F(WatershedCommand, NeverMergesIdsOrGuessesALevel) {
  for (const char* command : {"boxes", "label -o a.png"}) {
    EXPECT_TRUE(holds(is_refused(fmt::format("{} ids.png --from ids --watershed", command)).err,
                      "--watershed does not work on ids"));
    EXPECT_TRUE(holds(fails(fmt::format("{} photo.png --watershed", command)).err, "--threshold"));
  }
  EXPECT_TRUE(holds(fails("boxes ids.png --watershed").err, "--watershed"));
  EXPECT_TRUE(holds(is_refused("watershed mask.png -o a.png --tolerance -1").err, "--tolerance"));
  EXPECT_TRUE(holds(succeeds("boxes mask.png --watershed --connectivity 4").err,
                    "--connectivity has no effect"));
}

TEST_F(WatershedCommand, CountsRealNuclei) {
  SKIP_WITHOUT_DATA();
  for (const auto& [field, level, objects, pixels] : {std::tuple("a02", 284, 104, 78'410),
                                                      {"k12", 302, 200, 135'288},
                                                      {"f22", 318, 137, 93'638}}) {
    const std::vector<Record> rows =
        records_of(succeeds(fmt::format("measure $DATA/objects/bbbc039_{}.png --blur 5 --threshold "
                                        "{} --holes all --specks 20 --watershed --format csv",
                                        field, level))
                       .out);
    int area = 0;
    for (const Record& row : rows) area += std::stoi(row.at("area"));
    EXPECT_EQ(rows.size(), objects) << field;
    EXPECT_EQ(area, pixels) << field;
  }
}

}  // namespace
}  // namespace kernelscope::test
