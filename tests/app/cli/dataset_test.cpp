// From masks, photos and class files to COCO and YOLO.
#include <algorithm>

#include "tests/app/cli/shell.hpp"

namespace kernelscope::test {
namespace {

class Dataset : public Shell {
 protected:
  // A 4x1 mask with an object in that column.
  void save_dot(const std::string& name, int column, int id = 255) const {
    save(name, paint({4, 1}, [&](int x, int /*y*/) { return x == column ? id : 0; }));
  }

  void save_classes_of_one_yard() const {
    save_dot("masks/cat/yard.png", 0);
    save_dot("masks/dog/yard.png", 2);
    save_dot("masks/dog/barn.png", 1);
    save("photos/yard.ppm", noise({4, 1}, 1, 3));
    save("photos/barn.ppm", noise({4, 1}, 1, 3));
  }

  static std::size_t count(const std::string& text, const std::string& part) {
    return std::ranges::count_if(lines_of(text), [&](const std::string& line) {
      return line.find(part) != std::string::npos;
    });
  }
};

TEST_F(Dataset, TheMasksOfOnePhotoMakeOneImageWithTheirFoldersClasses) {
  save_classes_of_one_yard();
  const std::string coco = succeeds("boxes masks -r --photos photos --format coco").out;
  EXPECT_EQ(count(coco, "yard.ppm"), 1U);
  EXPECT_EQ(count(coco, R"("image_id": 1,)"), 2U);
  for (const std::string inputs : {"masks -r --photos photos", "masks -r", "masks/dog masks/cat"}) {
    shell("rm -rf out");
    EXPECT_TRUE(holds(succeeds("boxes --classes-from-folders --format yolo -o out " + inputs).err,
                      "0 cat, 1 dog"));
    EXPECT_EQ(files_in("out"), (Lines{"barn.txt", "data.yaml", "yard.txt"})) << inputs;
    Lines lines = lines_of(read("out/yard.txt"));
    std::ranges::sort(lines);
    EXPECT_EQ(lines, (Lines{"0 0.125 0.5 0.25 1", "1 0.625 0.5 0.25 1"}));
  }
  write("names.txt", "hen\ndog\n");
  const Outcome outcome =
      fails("boxes masks -r --classes-from-folders --classes names.txt --format coco");
  EXPECT_TRUE(holds(outcome.err, "no class named cat"));
  EXPECT_EQ(count(outcome.out, R"("category_id": 2,)"), 2U);
}

TEST_F(Dataset, AMaskThatFailsLeavesNoYoloFileOfAnEarlierRun) {
  save_classes_of_one_yard();
  const std::string call = "boxes masks -r --photos photos --format yolo -o out";
  for (const std::string damaged : {"", "II*", "P5 4 1 255\n"}) {
    save_dot("masks/dog/yard.png", 2);
    shell("rm -rf out");
    succeeds(call);
    const std::string earlier = read("out/yard.txt");
    write("masks/dog/yard.png", damaged + std::string(1, '\0'));
    EXPECT_TRUE(holds(fails(call).err, "yard.txt: not written"));
    EXPECT_EQ(files_in("out"), (Lines{"barn.txt", "data.yaml", "yard.txt.previous"}));
    EXPECT_EQ(read("out/yard.txt.previous"), earlier);
  }
  write("stack.pgm", "P5 1 1 255\n\2P5 1 1 255\n\3");
  succeeds("boxes stack.pgm masks/cat --format yolo -o all");
  succeeds("boxes masks/cat/yard.png --format yolo -o all/one.txt");
  write("stack.pgm", "");
  fails("boxes stack.pgm --format yolo -o all/");
  fails("boxes stack.pgm --format yolo -o all/one.txt");
  EXPECT_EQ(shell("ls all/*.txt").out, "all/yard.txt\n");
}

TEST_F(Dataset, APhotoOfAnotherSizeFailsItsMaskWhereBoxesWouldBeMisplaced) {
  save("m.png", paint({8, 4}, [](int x, int /*y*/) { return x < 2; }));
  save("turned.png", noise({4, 8}, 1, 3));
  save("larger.png", noise({17, 8}, 1, 3));
  EXPECT_TRUE(holds(fails("boxes m.png --photos turned.png --format yolo").err,
                    "it is 8x4, but its photo turned.png is 4x8"));
  fails("boxes m.png --photos larger.png --format coco");
  EXPECT_EQ(succeeds("boxes m.png --photos larger.png --format yolo").out, "1 0.125 0.5 0.25 1\n");
  EXPECT_EQ(boxes("m.png --photos turned.png"), Lines{"1,0,0,1,3,8"});
}

TEST_F(Dataset, ABlackAndWhiteMaskGetsAdviceThatGivesItsObjects) {
  write("m.pgm", "P2 4 1 255  255 0 255 0\n");
  const std::string advice = succeeds("boxes m.pgm --format yolo").err;
  EXPECT_TRUE(holds(advice, "--split"));
  EXPECT_TRUE(holds(advice, "--class NAME"));
  write("one.txt", "road\n");
  const Outcome followed =
      succeeds("boxes m.pgm --format yolo --split --classes one.txt -q --kernel cpu");
  EXPECT_EQ(followed.out, "0 0.125 0.5 0.25 1\n0 0.625 0.5 0.25 1\n");
  EXPECT_EQ(followed.err, "");

  write("two.txt", "background\nroad\n");
  EXPECT_EQ(count(fails("boxes m.pgm --format yolo --classes two.txt").err, "--ignore"), 0U);
  write("m.pgm", "P2 4 1 255  255 0 1 0\n");
  fails("boxes m.pgm --format yolo --classes one.txt");
}

TEST_F(Dataset, AListThatBeginsWithAnObjectSaysThatItGetsNoBox) {
  save_dot("m.png", 0, 1);
  for (const auto& [first, notices] : {std::pair("cat", 1U),
                                       {"backpack", 1U},
                                       {"empty bottle", 1U},
                                       {"_background_", 0U},
                                       {"No data", 0U}}) {
    write("names.txt", std::string(first) + "\ndog\n");
    EXPECT_EQ(count(succeeds("boxes m.png --format yolo --classes names.txt").err, "is id 0"),
              notices)
        << first;
  }
}

TEST_F(Dataset, AColourClassFileReadsEvenAGrayMaskByColour) {
  write("m.ppm", "P3 2 1 255  0 0 0  128 128 128\n");
  write("labelmap.txt", "background:0,0,0::\ncat:128,0,0::\nsky:128,128,128::\n");
  EXPECT_EQ(succeeds("boxes m.ppm --format yolo --classes labelmap.txt").out, "2 0.75 0.5 0.5 1\n");
  write("m.ppm", "P3 1 1 255  1 2 3\n");
  EXPECT_TRUE(
      holds(fails("boxes m.ppm --format yolo --classes labelmap.txt").err, "the colour 1,2,3"));
}

TEST_F(Dataset, PalettesThatDisagreeGetANotice) {
  // A TGA of the indices 0 and 1, into black and one more colour.
  const auto save_with = [&](const std::string& name, char blue) {
    write(name, {0, 1, 1, 0, 0, 2, 0, 24, 0, 0, 0, 0, 2, 0, 1, 0, 8, 0, 0, 0, 0, blue, 0, 0, 0, 1});
  };
  save_with("a.tga", 1);
  save_with("b.tga", 1);
  save_with("c.tga", 2);
  EXPECT_EQ(succeeds("boxes a.tga b.tga -q --kernel cpu").err, "");
  EXPECT_TRUE(holds(succeeds("boxes a.tga b.tga c.tga").err,
                    "palettes of a.tga and c.tga disagree on index 1"));
  EXPECT_EQ(boxes("a.tga c.tga --ids rgb"), (Lines{"65536,1,0,1,0,1", "131072,1,0,1,0,1"}));
  write("d.ppm", "P3 1 1 255  0 0 1\n");
  EXPECT_TRUE(holds(succeeds("boxes a.tga d.ppm").err, "--ids rgb reads both by colour"));
}

TEST_F(Dataset, IgnoreTakesRanges) {
  write("m.pgm", "P2 5 1 65535  1 999 1000 24000 26001\n");
  EXPECT_EQ(boxes("m.pgm --ignore -1,0-999,24000-24999"),
            (Lines{"1000,2,0,2,0,1", "26001,4,0,4,0,1"}));
  is_refused("boxes m.pgm --ignore 9-1");
}

TEST_F(Dataset, RunLengthsAreWhatPycocotoolsMakesOfEachObject) {
  SKIP_BECAUSE(missing_python());
  save("ids.npy",
       paint({83, 47}, [](int x, int y) { return scramble(x / 9, y / 11, 1) % 5 * 50; }));
  succeeds("label ids.npy --threshold 120 -o labels.npy");
  const std::string coco = " --format coco --segmentation rle -o ";
  succeeds("boxes ids.npy --background none" + coco + "ids.json");
  succeeds("boxes ids.npy --split --ignore 50 --min-area 99" + coco + "split.json");
  succeeds("boxes ids.npy --from threshold --threshold 120 --overlay o.png" + coco + "labels.json");
  EXPECT_TRUE(holds(run_python(R"(from pycocotools import coco, mask
for name, image in [("ids", "ids"), ("split", "ids"), ("labels", "labels")]:
    ids = np.load(image + ".npy")
    dataset = coco.COCO(name + ".json")
    covered = np.zeros(ids.shape, int)
    assert len(dataset.anns) > 2
    for box in dataset.anns.values():
        pixels = dataset.annToMask(box)
        covered += pixels
        again = mask.encode(pixels)
        assert again["counts"].decode() == box["segmentation"]["counts"]
        assert list(mask.toBbox(again)) == box["bbox"] and pixels.sum() == box["area"]
        assert (ids[pixels > 0] == box["mask_id"]).all()
    assert covered.max() == 1
print("checked"))"),
                    "checked"));
  is_refused("boxes ids.npy --segmentation rle -o a.csv");
}

}  // namespace
}  // namespace kernelscope::test
