// kernelscope boxes, from one mask to a whole dataset.
#include "app/io/read.hpp"
#include "tests/app/cli/shell.hpp"

namespace kernelscope::test {
namespace {

using namespace std::string_literals;

class BoxesCommand : public Shell {
 protected:
  // Columns 2 to 4 and rows 1 to 2 of a 10x10 image.
  void save_box(const std::string& name, int id) const {
    save(name, paint({10, 10},
                     [&](int x, int y) { return x >= 2 && x <= 4 && y >= 1 && y <= 2 ? id : 0; }));
  }

  std::string without_spaces(const std::string& name) {
    std::string text = read(name);
    std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
    return text;
  }
};

TEST_F(BoxesCommand, EveryRealMaskGivesItsKnownBoxes) {
  SKIP_WITHOUT_DATA();
  const Lines answers = lines_of(shell(R"(ls "$DATA"/masks/*.boxes.csv)").out);
  ASSERT_GE(answers.size(), 9U);
  for (const std::string& answer : answers) {
    const std::size_t start = answer.rfind('/') + 1;
    const std::string stem = answer.substr(start, answer.rfind(".boxes.csv") - start);
    std::string known = read(answer);
    std::erase(known, '\r');
    Lines expected = lines_of(known);
    expected.erase(expected.begin());
    EXPECT_EQ(boxes(R"("$DATA"/masks/)" + stem + ".???"), expected) << stem;
  }
}

TEST_F(BoxesCommand, EachFormatHasItsOwnCorners) {
  save_box("m.png", 7);
  EXPECT_EQ(succeeds("boxes m.png --format csv").out,
            "file,frame,id,x0,y0,x1,y1,width,height,area\nm.png,0,7,2,1,4,2,3,2,6\n");
  EXPECT_EQ(succeeds("boxes m.png --format yolo").out, "7 0.35 0.2 0.3 0.2\n");
  succeeds("boxes m.png --format coco -o coco.json");
  EXPECT_TRUE(holds(without_spaces("coco.json"), R"("bbox":[2,1,3,2])"));
  succeeds("boxes m.png -o plain.JSON");
  EXPECT_TRUE(holds(without_spaces("plain.JSON"), R"("x1":4)"));
}

TEST_F(BoxesCommand, AnEmptyMaskBetweenTwoOthersHasNoBoxes) {
  save_box("a.png", 1);
  save_box("b.png", 0);
  save_box("c.png", 3);
  EXPECT_EQ(boxes("a.png b.png c.png --jobs 1"), (Lines{"1,2,1,4,2,6", "3,2,1,4,2,6"}));
  EXPECT_EQ(boxes("b.png"), Lines{});
}

TEST_F(BoxesCommand, SparseIdsReachTheTopOf32Bits) {
  const std::vector<std::uint32_t> ids{0, 2, 16777215, 4294967295};
  save("row.npy", paint({4, 1}, [&](int x, int /*y*/) { return ids[x]; }, 4));
  EXPECT_EQ(boxes("row.npy"), (Lines{"2,1,0,1,0,1", "16777215,2,0,2,0,1", "4294967295,3,0,3,0,1"}));
}

TEST_F(BoxesCommand, SixteenBitPgmIsBigEndian) {
  write("row.pgm", "P5 3 1 65535\n\x00\x01\x01\x00\x65\x91"s);
  EXPECT_EQ(boxes("row.pgm"), (Lines{"1,0,0,0,0,1", "256,1,0,1,0,1", "26001,2,0,2,0,1"}));
}

TEST_F(BoxesCommand, PaletteEntriesOfOneColourStayApart) {
  // The indices 0, 1 and 2, into black, red and red.
  write("palette.png",
        "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x03\x00\x00"
        "\x00\x01\x08\x03\x00\x00\x00\x2c\x3e\xe4\x86\x00\x00\x00\x09\x50\x4c\x54\x45\x00\x00\x00"
        "\xff\x00\x00\xff\x00\x00\xd9\x3f\x76\xe1\x00\x00\x00\x0c\x49\x44\x41\x54\x78\x9c\x63\x60"
        "\x60\x64\x02\x00\x00\x08\x00\x04\x36\xe0\xb0\xa6\x00\x00\x00\x00\x49\x45\x4e\x44\xae\x42"
        "\x60\x82"s);
  EXPECT_EQ(boxes("palette.png"), (Lines{"1,1,0,1,0,1", "2,2,0,2,0,1"}));
}

TEST_F(BoxesCommand, ASnakeIsOneComponent) {
  save("snake.png", snake({257, 257}));
  EXPECT_EQ(boxes("snake.png --from threshold"), Lines{"1,0,0,256,256,33281"});
}

TEST_F(BoxesCommand, TheCapacityGrowsWithTheObjects) {
  save("dots.png", dots({513, 513}));
  save("ids.npy", paint({150, 100}, [](int x, int y) { return 1 + x + 150 * y; }, 2));
  EXPECT_EQ(boxes("dots.png --from threshold").size(), 66049U);
  EXPECT_EQ(boxes("ids.npy").size(), 15000U);
}

TEST_F(BoxesCommand, FromEdgesBringsCannysDefaults) {
  save("hills.png", patchwork({97, 61}, 3));
  succeeds("canny hills.png -o edges.png");
  const Lines expected = boxes("edges.png --from threshold");
  EXPECT_FALSE(expected.empty());
  EXPECT_EQ(boxes("hills.png --from edges"), expected);
}

TEST_F(BoxesCommand, IgnoreBackgroundAndMinAreaChooseTheRows) {
  write("m.pgm", "P2 6 1 255  0 1 1 2 255 255\n");
  EXPECT_EQ(boxes("--ignore 255,2 m.pgm"), Lines{"1,1,0,2,0,2"});
  EXPECT_EQ(boxes("m.pgm --min-area 2"), (Lines{"1,1,0,2,0,2", "255,4,0,5,0,2"}));
  EXPECT_EQ(boxes("m.pgm --background 1 --ignore 2 --ignore 255"), Lines{"0,0,0,0,0,1"});
  EXPECT_EQ(boxes("m.pgm --background none").size(), 4U);
  EXPECT_EQ(boxes("m.pgm --background -1").size(), 4U);
  EXPECT_EQ(boxes("m.pgm --from threshold --threshold 1.5"), Lines{"1,3,0,5,0,3"});
}

TEST_F(BoxesCommand, SplitGivesEachRegionOfAnIdItsOwnBox) {
  write("cars.pgm", "P2 5 2 255  3 0 1 3 3  0 3 1 3 3\n");
  EXPECT_EQ(boxes("cars.pgm --split"), (Lines{"1,2,0,2,1,2", "3,0,0,1,1,2", "3,3,0,4,1,4"}));
  EXPECT_EQ(boxes("cars.pgm --split --connectivity 4 --min-area 2"),
            (Lines{"1,2,0,2,1,2", "3,3,0,4,1,4"}));
}

TEST_F(BoxesCommand, CocoNamesEachPhotoEvenOfAnEmptyMask) {
  save_box("masks/a_mask.png", 1);
  save_box("masks/b_mask.png", 0);
  save("photos/a.ppm", noise({10, 10}, 1, 3));
  save("photos/b.tif", noise({10, 10}, 2, 3));
  write("classes.txt", "1,4,car\n");
  succeeds("boxes masks --format coco -o coco.json --photos photos --classes classes.txt");
  for (const char* part : {R"("file_name":"a.ppm")", R"("file_name":"b.tif")", R"("category_id":4)",
                           R"("name":"car")"}) {
    EXPECT_TRUE(holds(without_spaces("coco.json"), part));
  }
  EXPECT_TRUE(holds(succeeds("boxes masks --format coco --photo-ext jpg").out, "\"a_mask.jpg\""));
}

TEST_F(BoxesCommand, CocoKeepsTheFoldersThatTellMasksApart) {
  save_box("masks/cat/0.png", 1);
  save_box("masks/dog/0.png", 1);
  const Outcome outcome = succeeds("boxes masks/cat masks/dog --format coco --photo-ext .jpg");
  EXPECT_TRUE(holds(outcome.out, "\"cat/0.jpg\""));
  EXPECT_TRUE(holds(outcome.out, "\"dog/0.jpg\""));
}

TEST_F(BoxesCommand, YoloHasAFileForEachImageNamedAfterItsPhoto) {
  save_box("masks/a_mask.png", 9);
  save_box("masks/b_mask.png", 0);
  save_box("masks/orphan.png", 9);
  save("photos/a.ppm", noise({10, 10}, 1, 3));
  save("photos/b.ppm", noise({10, 10}, 2, 3));
  write("classes.txt", "*,0,cell\n");
  const Outcome outcome =
      fails("boxes masks --format yolo -o labels --photos photos --classes classes.txt");
  EXPECT_TRUE(holds(outcome.err, "orphan.png"));
  EXPECT_EQ(files_in("labels"), (Lines{"a.txt", "b.txt", "data.yaml"}));
  EXPECT_EQ(read("labels/a.txt"), "0 0.35 0.2 0.3 0.2\n");
  EXPECT_EQ(read("labels/b.txt"), "");
  is_refused("boxes masks --format yolo");
}

TEST_F(BoxesCommand, AnIdWithNoClassFailsItsMaskAlone) {
  save_box("a.png", 1);
  save_box("b.png", 2);
  write("classes.txt", "2,0\n");
  EXPECT_TRUE(
      holds(fails("boxes a.png b.png --format yolo -o out --classes classes.txt").err, "a.png"));
  EXPECT_EQ(files_in("out"), (Lines{"b.txt", "data.yaml"}));
  EXPECT_TRUE(holds(fails("boxes a.png b.png --format coco --classes classes.txt").out, "b.png"));
}

TEST_F(BoxesCommand, AnOverlayDrawsOnThePictureAndNeverReplacesAPhoto) {
  save("photos/m.png", paint({80, 80}, [](int x, int y) { return x >= 40 && y >= 40 ? 200 : 9; }));
  succeeds("boxes photos/m.png --from threshold --threshold 100 --overlay drawn.png");
  io::Picture drawn = io::read_picture(path("drawn.png"));
  ASSERT_EQ(drawn.channels, Channels::rgb);
  EXPECT_EQ(drawn.row(0)[0], 9);
  EXPECT_NE(drawn.row(79)[3 * 79], 200);

  save("masks/m.png", dots({80, 80}));
  is_refused("boxes masks --photos photos --overlay photos");
  succeeds("boxes masks --photos photos --overlay overlays");
  EXPECT_EQ(files_in("overlays"), Lines{"m.png"});
}

TEST_F(BoxesCommand, AJpegPointsToThresholding) {
  SKIP_WITHOUT_DATA();
  EXPECT_TRUE(holds(fails(R"(boxes "$DATA/photos/rocket.jpg")").err, "--from threshold"));
  const std::string disc = R"("$DATA/faults/jpeg-mask/disc.jpg" )";
  const std::string advice = "--from threshold --threshold 127";
  EXPECT_TRUE(holds(fails("boxes " + disc).err, advice));
  EXPECT_EQ(boxes(disc + advice), Lines{"1,16,10,44,38,697"});
  EXPECT_TRUE(holds(fails("boxes " + disc + "--from threshold").err, "--threshold 127"));
}

}  // namespace
}  // namespace kernelscope::test
