// What a file is taken for when the call does not say: the right answer, or a refusal with its
// cure.
#include <fmt/format.h>

#include <cmath>

#include "tests/app/cli/shell.hpp"

namespace kernelscope::test {
namespace {

class Defaults : public Shell {
 protected:
  static constexpr Size size{64, 48};

  // An object of 200 pixels and one of 320, with those values.
  static Pixels two_objects(std::uint32_t first, std::uint32_t second, int bytes = 1) {
    return paint(
        size,
        [=](int x, int y) {
          if (x >= 6 && x < 26 && y >= 4 && y < 14) return first;
          return x >= 36 && x < 56 && y >= 24 && y < 40 ? second : 0;
        },
        bytes);
  }

  // Those objects on a grainy background.
  static Pixels photo(int grain = 16) {
    const Pixels objects = two_objects(150, 200);
    return paint(size,
                 [&](int x, int y) { return 20 + objects.at(x, y) + scramble(x, y, 1) % grain; });
  }

  // Of each row, the cells in those columns.
  Lines column(const std::string& call, const Lines& names = {"area"}) {
    Lines cells;
    for (Record& row : records_of(succeeds(call + " --format csv").out)) {
      for (const std::string& name : names) cells.push_back(row[name]);
    }
    return cells;
  }

  // Runs a script in which `a` is two_objects(1, 2) and `save` is tifffile's imwrite.
  void save_with_tifffile(const std::string& script) {
    save("a.npy", two_objects(1, 2));
    run_python("from tifffile import imwrite as save\na = np.load('a.npy')\n" + script);
  }

  const Lines both{"200", "320"};
};

TEST_F(Defaults, MeasureCountsTheRegionsOfABlackAndWhiteMask) {
  save("one.png", two_objects(1, 1));
  save("white.png", two_objects(255, 255));
  save("deep.tif", two_objects(65535, 65535, 2));
  save("rgb.png", two_objects(0xFFFFFF, 0xFFFFFF, 3));
  for (const std::string file :
       {"one.png", "white.png", "deep.tif", "rgb.png", "rgb.png --ids rgb"}) {
    EXPECT_EQ(column("measure " + file, {"id", "area"}), (Lines{"1", "200", "2", "320"})) << file;
    EXPECT_EQ(column("measure --from ids " + file), Lines{"520"}) << file;
    EXPECT_EQ(column("boxes " + file), Lines{"520"}) << file;
    EXPECT_TRUE(holds(succeeds("boxes " + file).err, "--split"));
  }
  write("mask.json", R"({"kernelscope_chain": 1, "input": "mask", "steps": [{"op": "measure"}]})");
  EXPECT_EQ(column("measure one.png --preset mask.json"), Lines{"520"});
  save("seven.png", two_objects(7, 7));
  EXPECT_EQ(column("measure seven.png", {"id", "area"}), (Lines{"7", "520"}));
  write("corner.pbm", "P1 2 2  1 0 0 1\n");
  EXPECT_EQ(column("measure corner.pbm"), Lines{"2"});
  EXPECT_EQ(column("measure corner.pbm --connectivity 4"), (Lines{"1", "1"}));
}

TEST_F(Defaults, ARunOfBothKindsOfMaskIsRefusedWhereTheirReadingMatters) {
  save("ids.png", two_objects(1, 2));
  save("pieces.png", two_objects(1, 1));
  save("lone.png", two_objects(255, 0));
  write("table.csv", "earlier");
  for (const std::string call : {"ids.png pieces.png", "pieces.png ids.png -o table.csv"}) {
    const Outcome outcome = fails("measure " + call);
    EXPECT_TRUE(holds(outcome.err, "--from ids") && holds(outcome.err, "--split")) << outcome.err;
    EXPECT_EQ(outcome.out + read("table.csv"), "earlier");
  }
  EXPECT_EQ(column("measure ids.png pieces.png --from ids"), (Lines{"200", "320", "520"}));
  EXPECT_EQ(column("measure ids.png pieces.png --split").size(), 4U);
  EXPECT_EQ(column("measure ids.png lone.png", {"id"}), (Lines{"1", "2", "255"}));
  save("void.png", two_objects(255, 255));
  EXPECT_EQ(column("measure ids.png void.png --ignore 255"), both);
}

TEST_F(Defaults, APictureIsNotReadAsIdsUnlessTheCallSaysSo) {
  save("grainy.png", photo());
  save("colour.png",
       paint(size, [gray = photo()](int x, int y) { return gray.at(x, y) * 0x010100; }, 3));
  save("smooth.tif",
       paint(
           size, [](int x, int y) { return 9000 + 8000 * std::sin(x / 9.0) * std::cos(y / 7.0); },
           2));
  save("dark.png", paint(size, [objects = two_objects(90, 90)](int x, int y) {
         const std::uint32_t random = scramble(x, y, 2) % 10;
         return objects.at(x, y) + 5 + (random == 0 ? -1 : random == 1 ? 1 : 0);
       }));
  for (const std::string file : {"grainy.png", "colour.png", "smooth.tif", "dark.png"}) {
    for (const std::string command : {"measure ", "boxes ", "verify boxes "}) {
      const std::string said = fails(command + file).err;
      EXPECT_TRUE(holds(said, "--from threshold") && holds(said, "--from ids")) << said;
    }
    EXPECT_GT(column("boxes --from ids " + file).size(), 5U);
    EXPECT_TRUE(holds(fails("label -o l.png " + file).err, "--threshold otsu"));
  }
  EXPECT_EQ(shell("cat grainy.png | kernelscope boxes /dev/stdin").status, 1);
  save("wide.tif", paint(size, [gray = photo()](int x, int y) { return gray.at(x, y); }, 4));
  succeeds("boxes wide.tif");
}

TEST_F(Defaults, EveryMaskThatTheProgramWritesReadsBack) {
  for (const char* pattern :
       {"ramps", "shapes", "noise", "spiral", "checker", "pebbles", "segments"}) {
    for (const char* sides : {"9x7", "67x45", "300x200"}) {
      succeeds(fmt::format("generate {} --size {} --mask -o m.png", pattern, sides));
      succeeds("measure m.png -o m.csv");
    }
  }
  save("grainy.png", photo());
  for (const std::string file : {"l.png", "l.pgm", "l.ppm", "l.tif", "l.npy"}) {
    succeeds("label grainy.png --from ids -o " + file);
    EXPECT_GT(column("boxes " + file).size(), 1000U);
  }
}

TEST_F(Defaults, WithNoLevelAMaskIsCutAtZeroOnItsStoredIds) {
  save("red.png", two_objects(1, 2, 3));
  save("deep.png", two_objects(1, 60000, 2));
  save("wide.tif", two_objects(3, 4'000'000'000, 4));
  for (const std::string file : {"red.png", "deep.png", "wide.tif"}) {
    EXPECT_EQ(column("measure --from threshold " + file), both) << file;
    EXPECT_TRUE(holds(succeeds("label -o l.png " + file).out, "2 components"));
    succeeds("clean --from threshold --specks 2 -o c.png " + file);
    EXPECT_EQ(load_ids("c.png").bytes, two_objects(255, 255).bytes) << file;
  }
  // A TGA whose index 0 is white and whose index 1 is black.
  write("p.tga",
        {0, 1, 1, 0, 0, 2, 0, 24, 0, 0, 0, 0, 3, 0, 1, 0, 8, 0, -1, -1, -1, 0, 0, 0, 0, 1, 1});
  EXPECT_EQ(boxes("p.tga --from threshold"), Lines{"1,0,0,0,0,1"});

  // Nothing in it is 0, so that level would make one object of it all.
  save("flat.png",
       paint(size, [objects = two_objects(90, 90)](int x, int y) { return 9 + objects.at(x, y); }));
  EXPECT_TRUE(holds(fails("measure flat.png --from threshold").err, "--threshold otsu"));
  is_refused("measure deep.png --from threshold --range 0,9");
  EXPECT_TRUE(holds(succeeds("verify label flat.png --kernel cpu").out, "--threshold 127"));
  EXPECT_TRUE(holds(succeeds("verify label red.png --kernel cpu").out, "--threshold 0"));
  EXPECT_EQ(column("measure flat.png --threshold 0"), Lines{"3072"});
  write("zero.json", R"({"kernelscope_chain": 1, "steps": [{"op": "gray"}, {"op": "threshold"}]})");
  EXPECT_EQ(column("measure flat.png --preset zero.json"), Lines{"3072"});
}

TEST_F(Defaults, AnOptionBringsItsStepOrIsRefused) {
  save("photo.png", photo());
  EXPECT_EQ(column("measure photo.png --threshold otsu"), both);
  for (const auto& [brief, whole] :
       {std::pair("boxes --adaptive 31 --offset -20",
                  "boxes --from threshold --adaptive 31 --offset -20"),
        {"boxes --low 90", "boxes --from edges --low 90"},
        {"boxes --threshold 99 --sigma 3", "boxes --threshold 99 --blur 5 --sigma 3"}}) {
    EXPECT_EQ(column(fmt::format("{} photo.png", brief)),
              column(fmt::format("{} photo.png", whole)));
  }
  succeeds("morph photo.png --morph erode --morph-size 1 --threshold 99 -o m.png");
  EXPECT_EQ(load_ids("m.png").bytes, two_objects(255, 255).bytes);
  EXPECT_EQ(column("measure m.png --specks 200"), Lines{"320"});
  EXPECT_EQ(column("measure m.png --invert"), Lines{"2552"});
  EXPECT_TRUE(holds(is_refused("measure m.png --offset 3").err, "--offset needs --adaptive"));
  EXPECT_TRUE(holds(is_refused("measure m.png --morph-size 5").err, "--morph-size needs --morph"));
  EXPECT_TRUE(holds(is_refused("measure m.png --morph open --background 255").err, "--invert"));
}

TEST_F(Defaults, AnOptionThatWouldMergeIdsNeedsFromThreshold) {
  save("ids.png", two_objects(1, 2));
  for (const std::string option : {"--morph close", "--watershed", "--blur 3", "--invert"}) {
    EXPECT_TRUE(holds(fails("measure ids.png " + option).err, "add --from threshold"));
    EXPECT_TRUE(holds(is_refused("measure ids.png --from ids " + option).err, "--from threshold"));
    succeeds("measure ids.png --from threshold " + option);
  }
  fails("label ids.png --morph close -o l.png");
}

TEST_F(Defaults, AColourTableOfImageJOnlySaysHowToShowTheValues) {
  SKIP_BECAUSE(missing_python());
  save_with_tifffile(R"(ramp, none = np.arange(256, dtype=np.uint16) * 257, np.zeros(256, np.uint16)
def pages(name, images, **options):
    save(name, images, description="ImageJ=1.54f\nimages=%d\n" % len(images), metadata=None, **options)
pages("blue.tif", 100 * a[None], photometric="palette", colormap=[none, none, ramp])
pages("stack.tif", np.stack([100 * a] * 2), photometric="palette", colormap=[none, none, ramp])
pages("inverted.tif", 255 * np.uint8(a > 0)[None], photometric="miniswhite")
save("white.tif", 100 * a, photometric="miniswhite")
)");
  for (const std::string file : {"blue.tif", "white.tif"})
    EXPECT_EQ(column("measure a.npy --photos " + file, {"mean"}), (Lines{"100", "200"})) << file;
  EXPECT_EQ(column("measure stack.tif --threshold 150", {"mean"}), (Lines{"200", "200"}));
  EXPECT_EQ(column("measure inverted.tif --threshold 127"), both);
  // A plain TIFF's tag does decide what is dark, but the intensity is still the stored value.
  EXPECT_EQ(column("measure white.tif --threshold 127 --invert", {"mean"}), Lines{"200"});
}

TEST_F(Defaults, AMaskIsTurnedUprightWithItsPhotoWhenBothHaveTheTag) {
  SKIP_BECAUSE(missing_python());
  save_with_tifffile(R"(for turn in 1, 3, 6:
    tag = [(274, "H", 1, turn)]
    save(f"mask{turn}.tif", a, extratags=tag)
    save(f"photo{turn}.tif", 100 * a, extratags=tag)
save("upright.tif", np.rot90(a, -1))
)");
  for (const char* pair : {"mask3.tif --photos photo3.tif", "mask6.tif --photos photo6.tif",
                           "mask3.tif --photos photo1.tif", "upright.tif --photos photo6.tif"}) {
    EXPECT_EQ(column(fmt::format("measure {}", pair), {"mean"}), (Lines{"100", "200"})) << pair;
  }
  EXPECT_EQ(boxes("mask6.tif --photos photo6.tif"), boxes("upright.tif"));
  EXPECT_EQ(boxes("mask6.tif"), boxes("mask1.tif"));
}

TEST_F(Defaults, EveryMemberOfAPresetIsUsedOrRefusedByName) {
  save("photo.png", photo());
  const auto write_steps = [&](const std::string& steps) {
    write("p.json", R"({"kernelscope_chain": 1, "steps": [{"op": "gray"}, )" + steps + "]}");
  };
  for (const auto& [steps, areas] : std::vector<std::pair<std::string, Lines>>{
           {R"({"op": "threshold"}, {"op": "label", "threshold": 200})", {"320"}},
           {R"({"op": "threshold", "otsu": true}, {"op": "label", "invert": true})", {"2552"}}}) {
    write_steps(steps);
    EXPECT_EQ(column("measure photo.png --preset p.json"), areas) << steps;
  }
  for (const auto& [steps, saying] : std::vector<std::pair<std::string, std::string>>{
           {R"({"op": "threshold", "level": 9}, {"op": "label", "threshold": 99})", "'threshold'"},
           {R"({"op": "threshold", "offset": 4})",
            "'offset' would have no effect without 'adaptive'"},
           {R"({"op": "threshold", "level": 4, "adaptive": 9})", "'level' would have no effect"},
           {R"({"op": "threshold", "level": 4, "level": 9})", "'level' is given twice"},
           {R"({"op": "threshold"}, {"op": "label", "from_ids": true})", "'from_ids'"},
           {R"({"op": "threshold"}, {"op": "label"}, {"op": "boxes", "background": 2})",
            "'background'"},
           {R"({"op": "threshold"}, {"op": "clean", "holes": true})", "'holes' has the wrong type"},
           {R"({"op": "blur"}, {"op": "label"})", "label cannot follow blur"},
           {R"({"size": 3})", "needs an 'op'"}}) {
    write_steps(steps);
    EXPECT_TRUE(holds(fails("measure photo.png --preset p.json").err, saying));
  }
  write_steps(R"({"op": "sobel"})");
  EXPECT_TRUE(holds(is_refused("measure photo.png --preset p.json").err, "step sobel"));
  save("ids.png", two_objects(7, 7));
  write("p.json", R"({"kernelscope_chain": 1, "input": "mask", "steps": [{"op": "label"}]})");
  EXPECT_EQ(column("boxes ids.png --preset p.json"), both);
}

TEST_F(Defaults, AnEndlessPresetClassFileOrListIsRefused) {
  save("ids.png", two_objects(1, 2));
  for (const char* option : {"--preset", "--format coco --classes", "--list"}) {
    EXPECT_TRUE(holds(fails(fmt::format("boxes ids.png {} /dev/zero", option)).err, "too large"));
  }
}

}  // namespace
}  // namespace kernelscope::test
