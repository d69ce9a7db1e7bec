// Counting and measuring from the command line, with SciPy and scikit-image as the judges.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "tests/app/cli/shell.hpp"

namespace kernelscope::test {
namespace {

class Counting : public Shell {
 protected:
  // In the script, run(CALL) runs the program, and table(CALL) gives its CSV by columns.
  void judge(const std::string& script) {
    run_python(R"(import csv, io, os, subprocess
from scipy import ndimage
from skimage import io as files, measure, segmentation
DATA = os.environ["DATA"]
def run(call):
    return subprocess.run('"$PROGRAM" ' + call, shell=True, check=True, capture_output=True, text=True).stdout
def table(call):
    rows = list(csv.DictReader(io.StringIO(run(call + " --format csv"))))
    return {name: np.array([float(row[name]) for row in rows]) for name in rows[0] if name not in ("file", "unit")}
)" + script,
               system_python());
  }

  // Two squares and a speck, with 16 bits of intensity.
  void save_objects() {
    save("ids.png", paint({30, 20}, [](int x, int y) {
           if (y >= 5 && y < 9 && x % 20 >= 2 && x % 20 < 6) return 7;
           return x == 12 && y == 15 ? 3 : 0;
         }));
    save("photo.png", paint({30, 20}, [](int x, int y) { return 1000 * x + y; }, 2));
  }

  std::vector<Record> measures(const std::string& arguments) {
    return records_of(succeeds("measure --format csv " + arguments).out);
  }
};

TEST_F(Counting, FindsTheTwentyFourCoins) {
  SKIP_WITHOUT_DATA();
  std::vector<int> areas;
  for (Record& coin :
       measures("$DATA/photos/coins.png --from threshold --adaptive 101 --offset -15 "
                "--morph close --morph-size 5 --holes all --specks 200")) {
    areas.push_back(std::stoi(coin["area"]));
  }
  EXPECT_EQ(areas.size(), 24U);
  EXPECT_EQ(std::ranges::min(areas), 1101);
  EXPECT_EQ(std::ranges::max(areas), 3111);
  EXPECT_EQ(std::reduce(areas.begin(), areas.end()), 39346);
}

TEST_F(Counting, MeasuresAreThoseOfScikitImage) {
  SKIP_WITHOUT_DATA();
  SKIP_BECAUSE(missing_image_modules());
  judge(R"(
nuclei = DATA + "/masks/stardist_nuclei_u16"
random = np.random.default_rng(1)
np.save("noise.npy", random.integers(0, 9, (40, 50), np.uint8))
np.save("noise.photo.npy", random.integers(0, 65536, (40, 50), np.uint16))
for mask, photo, read in (nuclei + ".tif", nuclei + ".photo.tif", files.imread), ("noise.npy", "noise.photo.npy", np.load):
    ours = table(f"measure {mask} --photos {photo}")
    theirs = measure.regionprops(read(mask), read(photo))
    names = {"id": "label", "area": "area", "diameter": "equivalent_diameter_area", "perimeter": "perimeter_crofton",
             "major_axis": "axis_major_length", "minor_axis": "axis_minor_length",
             "min": "intensity_min", "max": "intensity_max", "mean": "intensity_mean"}
    for column, name in names.items():
        np.testing.assert_allclose(ours[column], [getattr(each, name) for each in theirs], 1e-9, 1e-6, err_msg=column)
    np.testing.assert_allclose(np.c_[ours["centroid_y"], ours["centroid_x"]], [each.centroid for each in theirs], 1e-9)
    # Theirs runs from y towards x. Where the variances are equal, old releases mirror it.
    turn = (90 - np.degrees([each.orientation for each in theirs]) - ours["angle"] + 90) % 180 - 90
    assert abs(turn[abs(ours["angle"]) != 45]).max() < 1e-6
    assert ours["angle"].min() > -90 and ours["angle"].max() <= 90
)");
}

TEST_F(Counting, CleanIsThatOfScipyAndScikitImage) {
  SKIP_BECAUSE(missing_image_modules());
  judge(R"(
mask = np.random.default_rng(2).random((90, 130)) < np.linspace(0.25, 0.8, 130)
np.save("mask.npy", np.uint8(mask))
for ways, rank in (8, 2), (4, 1):
    def cleaned(options):
        run(f"clean mask.npy -o out.npy --connectivity {ways} {options}")
        return np.load("out.npy")
    labels, holes = measure.label(mask, connectivity=rank), measure.label(~mask, connectivity=3 - rank)
    areas = np.bincount(labels.ravel())
    filled = ndimage.binary_fill_holes(mask, ndimage.generate_binary_structure(2, 3 - rank))
    for options, right in (("--holes all", filled),
                           ("--holes 3", mask | (filled & (np.bincount(holes.ravel())[holes] <= 3))),
                           ("--specks 4", mask & (areas[labels] > 4)),
                           ("--clear-border", mask & ~np.isin(labels, np.r_[labels[0], labels[-1], labels[:, 0], labels[:, -1]])),
                           ("--keep-largest", labels == 1 + areas[1:].argmax())):
        assert (cleaned(options) == 255 * right).all(), (ways, options)
)");
}

TEST_F(Counting, LabelsFromIdsAreThoseOfScikitImage) {
  SKIP_WITHOUT_DATA();
  SKIP_BECAUSE(missing_image_modules());
  EXPECT_TRUE(holds(succeeds("label $DATA/masks/stardist_nuclei_u16.tif --from ids -o a.png").out,
                    "125 components"));
  judge(R"(
np.save("noise.npy", np.random.default_rng(3).integers(0, 4, (70, 90), np.int16))
for mask, read in (DATA + "/masks/ncolor_cells_u16.png", files.imread), ("noise.npy", np.load):
    for ways, background in (8, 0), (4, 2):
        run(f"label {mask} --from ids -o out.npy --connectivity {ways} --background {background}")
        assert (np.load("out.npy") == measure.label(read(mask), background, connectivity=ways // 4)).all()
)");
}

TEST_F(Counting, IntensityIsThePicturesOwnBeforeAnyBlurOrMapping) {
  save_objects();
  Record square = measures("ids.png --split --photos photo.png").at(1);
  EXPECT_EQ(std::tuple(square["id"], square["min"], square["max"], square["mean"]),
            std::tuple("7", "2005", "5008", "3506.5"));
  EXPECT_FALSE(measures("ids.png").at(0).contains("mean"));
  EXPECT_EQ(measures("photo.png --threshold 0 --blur 9").at(0)["max"], "29019");
  save("dot.png", paint({9, 9}, [](int x, int y) { return x == 4 && y == 4 ? 200 : 0; }));
  EXPECT_EQ(measures("dot.png --from threshold --blur 3").at(0)["max"], "200");
  EXPECT_TRUE(
      holds(fails("measure ids.png --photos dot.png").err, "the photo is 9x9 and its mask 30x20"));
}

TEST_F(Counting, APixelSizeAddsColumnsAndAreasChooseRows) {
  save_objects();
  Record square = measures("ids.png --split --min-area 2 --pixel-size '0.5 µm'").at(1);
  EXPECT_EQ(std::tuple(square["area"], square["unit"], square["area_scaled"],
                       square["width_scaled"], square["centroid_x_scaled"]),
            std::tuple("16", "µm", "4", "2", "11.75"));
  EXPECT_EQ(boxes("ids.png --max-area 31"), Lines{"3,12,15,12,15,1"});
  EXPECT_EQ(boxes("ids.png --min-area 32 --max-area 32", "measure"), Lines{"7,2,5,25,8,32"});
  EXPECT_TRUE(holds(succeeds("measure ids.png --format json --pixel-size 2mm").out,
                    R"("unit": "mm", "width_scaled": 2,)"));
  for (const char* bad : {"0.5", "0um", "um", "1=cmd", "nanum"}) {
    EXPECT_TRUE(
        holds(is_refused(fmt::format("measure ids.png --pixel-size {}", bad)).err, "0.65um"));
  }
  EXPECT_TRUE(
      holds(is_refused("measure ids.png --min-area 5 --max-area 4").err, "leaves no object"));
}

TEST_F(Counting, ACropComesFirstAndTablesKeepTheWholeImagesCoordinates) {
  save_objects();
  const std::string crop = " --crop 20x4+4+6";
  EXPECT_EQ(boxes("ids.png --split" + crop), (Lines{"7,4,6,5,8,6", "7,22,6,23,8,6"}));
  Record right = measures("ids.png --split --photos photo.png" + crop).at(1);
  EXPECT_EQ(std::tuple(right["centroid_x"], right["centroid_y"], right["min"]),
            std::tuple("22.5", "7", "22006"));
  succeeds("clean ids.png -o part.png --clear-border" + crop);
  EXPECT_EQ(load_ids("part.png").bytes, Pixels({20, 4}).bytes);

  const Pixels ids = load_ids("ids.png");
  save("blanked.png", paint(ids.size, [&](int x, int y) {
         return x >= 4 && x < 24 && y >= 6 && y < 10 ? ids.at(x, y) : 0;
       }));
  for (const char* format : {"yolo", "coco --segmentation rle --photos photo.png"}) {
    EXPECT_EQ(succeeds(fmt::format("boxes ids.png --format {}{}", format, crop)).out,
              succeeds(fmt::format("boxes blanked.png --format {}", format)).out);
  }
  EXPECT_TRUE(holds(fails("boxes ids.png --crop 20x4+11+0").err,
                    "ids.png: the crop 20x4+11+0 does not lie inside this image of 30x20"));
  for (const char* bad : {"20x4", "0x4+0+0", "20x4+-1+0", "20x4+0+0x"}) {
    EXPECT_TRUE(
        holds(is_refused(fmt::format("gray ids.png -o a.png --crop {}", bad)).err, "WxH+X+Y"));
  }
}

TEST_F(Counting, APresetIsItsOptionsAndFlagsOverrideIt) {
  succeeds("generate pebbles --size 300x200 -o a.png");
  write("chain.json", R"({"kernelscope_chain": 1, "input": "picture", "steps": [{"op": "gray"},
    {"op": "threshold", "adaptive": 51, "offset": -5}, {"op": "morph", "action": "close"},
    {"op": "clean", "holes": "all", "connectivity": "4"}, {"op": "label"}, {"op": "measure"}],
    "crop": "250x150+9+8", "min_area": 20, "pixel_size": "2mm"})");
  const std::string steps = " --morph close --holes all --connectivity 4 --crop 250x150+9+8";
  const std::string table = " --from threshold --pixel-size 2mm" + steps;
  const auto expect_same = [&](const std::string& flags, const std::string& options) {
    const auto rows = measures("a.png --preset chain.json " + flags);
    EXPECT_FALSE(rows.empty());
    EXPECT_EQ(rows, measures("a.png " + options + table)) << flags;
  };
  expect_same("", "--adaptive 51 --offset -5 --min-area 20");
  expect_same("--offset 4 --min-area 0", "--adaptive 51 --offset 4");
  expect_same("--threshold 130", "--threshold 130 --min-area 20");
  succeeds("clean a.png -o by_preset.png --preset chain.json");
  succeeds("clean a.png -o by_flags.png --adaptive 51 --offset -5" + steps);
  EXPECT_EQ(read("by_preset.png"), read("by_flags.png"));
  is_refused("measure a.png --preset chain.json -o chain.json");
}

TEST_F(Counting, APresetThatIsNotUnderstoodIsRefusedByName) {
  save_objects();
  for (const auto& [text, saying] : std::vector<std::pair<const char*, const char*>>{
           {"{", "not JSON"},
           {R"({"format": 2})", "this is no chain"},
           {R"({"kernelscope_chain": 3, "steps": []})", "its format is 3"},
           {R"({"kernelscope_chain": 1, "steps": [{"op": "sharpen"}]})", "no operation 'sharpen'"},
           {R"({"kernelscope_chain": 1, "steps": [{"op": "gray"}, {"op": "blur", "size": 4}]})",
            "odd, from 1 to 31"},
           {R"({"kernelscope_chain": 1, "steps": [{"op": "gray"}, {"op": "blur", "szie": 3}]})",
            "no parameter 'szie'"},
           {R"({"kernelscope_chain": 1, "steps": [{"op": "label"}]})",
            "label cannot start a chain on a picture"},
           {R"({"kernelscope_chain": 1, "steps": [{"op": "gray"}], "min_area": -1})",
            "'min_area' must be"},
           {R"({"kernelscope_chain": 1, "steps": [{"op": "gray"}], "crop": 4})", "wrong type"}}) {
    write("chain.json", text);
    const std::string said = fails("boxes ids.png --preset chain.json").err;
    EXPECT_TRUE(holds(said, "chain.json: ") && holds(said, saying)) << said;
  }
}

}  // namespace
}  // namespace kernelscope::test
