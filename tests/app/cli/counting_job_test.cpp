// The counting job's options: Li's level, colours, cleaning ids, summaries and outlines.
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numbers>

#include "tests/app/cli/shell.hpp"

namespace kernelscope::test {
namespace {

class CountingJob : public Shell {
 protected:
  // Noise around 500, with that many squares of 20 at 1,500.
  void save_well(const std::string& name, int squares) {
    save(name, paint(
                   {200, 120},
                   [&](int x, int y) {
                     const bool is_object = x / 40 < squares && x % 40 >= 20 && y >= 50 && y < 70;
                     return (is_object ? 1470 : 470) + scramble(x, y, 1) % 31 +
                            scramble(x, y, 2) % 31;
                   },
                   2));
  }

  // Two that touch, the second with a hole of 4, and one on the border.
  void save_cells(const std::string& name) {
    save(name, paint(
                   {40, 20},
                   [](int x, int y) {
                     if (y < 5 || y >= 15 || (x / 2 == 9 && y / 2 == 4)) return 0;
                     return x < 4 ? 700 : x >= 5 && x < 15 ? 800 : x >= 15 && x < 25 ? 900 : 0;
                   },
                   2));
  }
};

TEST_F(CountingJob, SaysWhenALevelSplitsNoiseAndKeepsThatWellEmpty) {
  shell("mkdir wells");
  save_well("wells/a.png", 3);
  save_well("wells/b.png", 0);
  for (const char* level : {"otsu", "li", "li --blur 5"}) {
    const std::string said = succeeds(fmt::format("measure wells --threshold {}", level)).err;
    EXPECT_TRUE(holds(said, "b.png: the level ") && holds(said, "--least-level")) << said;
    EXPECT_FALSE(holds(said, "a.png: the level "));
  }
  const Outcome raised =
      succeeds("measure wells --threshold li --least-level 1000 --summary s.csv -o rows.csv");
  EXPECT_FALSE(holds(raised.err, "noise"));
  EXPECT_EQ(read("s.csv"),
            "file,frame,count,area,level\nwells/a.png,0,3,1200,1000\nwells/b.png,0,0,0,1000\n");
  EXPECT_EQ(records_of(read("rows.csv")).size(), 3);

  EXPECT_TRUE(holds(is_refused("measure wells --threshold 9 --least-level 5").err, "otsu or li"));
  is_refused("measure wells --threshold li --summary s.csv -o s.csv");
  is_refused("measure wells --threshold li --summary wells/a.png");
}

TEST_F(CountingJob, ALeastLevelIsInAFloatPicturesOwnValues) {
  SKIP_BECAUSE(missing_python());
  run_python(
      "noise = np.random.default_rng(0).normal(-2, 0.1, (90, 90)).astype(np.float32)\n"
      "np.save('b.npy', noise)\nnoise[9:19, 9:19] = 3\nnp.save('a.npy', noise)\n");
  succeeds("measure a.npy b.npy --threshold otsu --least-level 0.25 --summary s.csv");
  EXPECT_EQ(read("s.csv"), "file,frame,count,area,level\na.npy,0,1,100,0.25\nb.npy,0,0,0,0.25\n");
}

TEST_F(CountingJob, LisLevelSurvivesABrightArtefactAndRealPicturesAreNoNoise) {
  SKIP_WITHOUT_DATA();
  succeeds(
      "measure $DATA/objects/bbbc039_???.png --blur 5 --threshold li --holes all "
      "--specks 20 --watershed --summary s.csv");
  Lines found;
  for (const Record& row : records_of(read("s.csv")))
    found.push_back(fmt::format("{} {} {}", row.at("level"), row.at("count"), row.at("area")));
  EXPECT_EQ(found, (Lines{"284 104 78410", "318 137 93638", "302 200 135288"}));
  for (const char* level : {"otsu", "li"}) {
    const Outcome all =
        succeeds(fmt::format("boxes $DATA/objects/*[!s].png $DATA/objects/dsb_clumps.png "
                             "$DATA/photos/*.png $DATA/values/levels/*.tif --threshold {}",
                             level));
    EXPECT_FALSE(holds(all.err, "noise")) << all.err;
  }
}

TEST_F(CountingJob, CleansIdsAndKeepsThemApart) {
  save_cells("cells.png");
  const Lines inner{"800,5,5,14,14,100", "900,15,5,24,14,100"};
  for (const char* command : {"boxes", "measure"}) {
    EXPECT_EQ(boxes("cells.png --clear-border --holes all", command), inner);
    EXPECT_EQ(boxes("cells.png --clear-border --holes all --from ids --split", command), inner);
  }
  succeeds("clean cells.png -o inner.png --clear-border --holes 4");
  EXPECT_EQ(boxes("inner.png"), inner);
  EXPECT_EQ(boxes("cells.png --clear-border --holes all --from threshold"),
            Lines{"1,5,5,24,14,200"});
  EXPECT_EQ(boxes("cells.png --background 900 --specks 100"), Lines{"0,0,0,39,19,560"});
  EXPECT_TRUE(holds(fails("boxes cells.png --specks 1 --format yolo").err, "classes or instances"));
  EXPECT_TRUE(holds(fails("boxes cells.png --specks 1 --morph open").err, "would merge its ids"));

  save("plain.png",
       paint({9, 3}, [](int x, int y) { return y == 1 && x % 4 != 0 && x != 7 ? 1 : 0; }));
  succeeds("clean plain.png -o plain.tif --specks 2");
  EXPECT_EQ(boxes("plain.tif"), Lines{"255,1,1,3,1,3"});
}

TEST_F(CountingJob, CountsOneColourAndMeasuresItsGray) {
  // Red squares on either side of hue 0, and a green one.
  save("sweets.ppm", paint(
                         {60, 20},
                         [](int x, int y) {
                           return y < 5 || y >= 15 || x % 20 < 10
                                      ? 0xd0d0d0
                                      : std::array{0x1000c8, 0x00c800, 0x0010c8}.at(x / 20);
                         },
                         3));
  const Lines reds{"1,10,5,19,14,100", "2,50,5,59,14,100"};
  EXPECT_EQ(boxes("sweets.ppm --hue 170,8 --saturation 90,255"), reds);
  EXPECT_EQ(boxes("sweets.ppm --from color --saturation 90,255 --watershed").size(), 3);
  succeeds("color sweets.ppm -o red.png --hue 170,8 --saturation 90,255");
  EXPECT_EQ(boxes("red.png", "measure"), reds);
  const Record green =
      records_of(succeeds("measure sweets.ppm --hue 55,65 --format csv").out).at(0);
  EXPECT_EQ(green.at("mean"), "117");
  const double perimeter = std::stod(green.at("perimeter"));
  EXPECT_NEAR(std::stod(green.at("circularity")), 400 * std::numbers::pi / (perimeter * perimeter),
              1e-9);

  write(
      "p.json",
      R"({"kernelscope_chain": 2, "steps": [{"op": "color", "hue_low": 55, "hue_high": 65}, {"op": "label"}, {"op": "boxes"}]})");
  EXPECT_EQ(boxes("p.json sweets.ppm", "run"), Lines{"1,30,5,39,14,100"});
  EXPECT_EQ(boxes("sweets.ppm --preset p.json --hue 170,8 --saturation 90,255"), reds);
  EXPECT_EQ(boxes("sweets.ppm --preset p.json --threshold 150 --invert").size(), 3);
  EXPECT_TRUE(holds(succeeds("boxes sweets.ppm --hue 55,65 --blur 5").err, "--blur has no effect"));
  for (const char* wrong : {"--hue 5", "--hue 0,180", "--value 9,8"})
    is_refused(fmt::format("boxes sweets.ppm {}", wrong));
}

TEST_F(CountingJob, MeasuresOverlayOutlinesTheObjectsThatItKeeps) {
  save("a.png", paint({90, 60}, [](int x, int y) {
         return std::hypot(x - 30, y - 35) < 15 || (x / 4 == 20 && y / 4 == 9) ? 200 : 40;
       }));
  succeeds("measure a.png --threshold 100 --min-area 30 --overlay o.ppm");
  const std::string overlay = read("o.ppm");
  const auto is_coloured = [&](int x, int y) {
    const std::string pixel =
        overlay.substr(overlay.size() - std::size_t{3} * (90 * (60 - y) - x), 3);
    return pixel[0] != pixel[1] || pixel[1] != pixel[2];
  };
  EXPECT_TRUE(is_coloured(44, 35));
  EXPECT_FALSE(is_coloured(43, 35) || is_coloured(44, 49) || is_coloured(80, 36));
}

}  // namespace
}  // namespace kernelscope::test
