// The commands that write images, on one image at a time.
#include <algorithm>

#include "tests/app/cli/shell.hpp"

namespace kernelscope::test {
namespace {

using Pictures = Shell;

Pixels step_at_column_8() {
  return paint({16, 16}, [](int x, int /*y*/) { return x >= 8 ? 255 : 0; });
}

TEST_F(Pictures, GrayUsesEitherSetOfWeights) {
  write("two.ppm", "P3 2 1 255  255 0 0  10 200 30\n");
  succeeds("gray two.ppm -o opencv.png");
  succeeds("gray two.ppm -o fast.pgm --weights fast");
  EXPECT_EQ(load_ids("opencv.png").bytes, (std::vector<std::uint8_t>{76, 124}));
  EXPECT_EQ(load_ids("fast.pgm").bytes, (std::vector<std::uint8_t>{76, 123}));
}

TEST_F(Pictures, BlurSpreadsAPointByItsTaps) {
  save("point.png", paint({9, 1}, [](int x, int /*y*/) { return x == 4 ? 255 : 0; }));
  succeeds("blur point.png -o five.png");
  succeeds("blur point.png -o wide.png --sigma 1.4");
  EXPECT_EQ(load_ids("five.png").bytes,
            (std::vector<std::uint8_t>{0, 0, 16, 64, 96, 64, 16, 0, 0}));
  EXPECT_EQ(load_ids("wide.png").bytes,
            (std::vector<std::uint8_t>{0, 0, 28, 61, 78, 61, 28, 0, 0}));
}

TEST_F(Pictures, TinySigmaOrNoBlurLeavesNoiseUnchanged) {
  const Pixels original = noise({45, 31}, 1);
  save("noise.png", original);
  succeeds("blur noise.png -o tiny.npy --blur 9 --sigma 0.2");
  succeeds("blur noise.png -o none.tif --blur 0");
  EXPECT_EQ(load_ids("tiny.npy").bytes, original.bytes);
  EXPECT_EQ(load_ids("none.tif").bytes, original.bytes);
}

TEST_F(Pictures, SobelDoesNotBlurUnlessAsked) {
  save("step.png", step_at_column_8());
  succeeds("sobel step.png -o sharp.png");
  succeeds("sobel step.png -o soft.png --blur 3");
  EXPECT_EQ(load_ids("sharp.png").bytes,
            paint({16, 16}, [](int x, int /*y*/) { return x == 7 || x == 8 ? 255 : 0; }).bytes);
  EXPECT_NE(load_ids("soft.png").at(6, 0), 0U);
}

TEST_F(Pictures, CannyMarksAStepInOneWholeColumn) {
  save("step.png", step_at_column_8());
  const Outcome outcome = succeeds("canny step.png -o edges.png --blur 0 --low 50 --high 150");
  EXPECT_EQ(load_ids("edges.png").bytes,
            paint({16, 16}, [](int x, int /*y*/) { return x == 7 ? 255 : 0; }).bytes);
  EXPECT_EQ(outcome.out, "");
}

TEST_F(Pictures, CannyKeepsALongWeakChainOnlyWithAStrongEnd) {
  save("strong.png",
       paint({4096, 16}, [](int x, int y) { return y < 8 ? 0 : std::max(20, 50 - x); }));
  save("weak.png", paint({4096, 16}, [](int /*x*/, int y) { return y < 8 ? 0 : 20; }));
  succeeds("canny strong.png -o kept.png --blur 0");
  succeeds("canny weak.png -o dropped.png --blur 0");
  EXPECT_EQ(std::ranges::count(load_ids("kept.png").bytes, 255), 4096);
  EXPECT_EQ(std::ranges::count(load_ids("dropped.png").bytes, 255), 0);
}

TEST_F(Pictures, CannyEqualsItsStagesRunOneByOne) {
  SKIP_WITHOUT_DATA();
  succeeds(R"(canny "$DATA/photos/chelsea.png" -o chained.png --weights fast --low 20 --l2)");
  succeeds(R"(gray "$DATA/photos/chelsea.png" -o gray.png --weights fast --kernel reference)");
  succeeds("blur gray.png -o blurred.png --kernel reference");
  succeeds("canny blurred.png -o apart.png --blur 0 --low 20 --l2 --kernel reference");
  EXPECT_GT(std::ranges::count(load_ids("apart.png").bytes, 255), 1000);
  EXPECT_EQ(load_ids("chained.png").bytes, load_ids("apart.png").bytes);
}

TEST_F(Pictures, LabelNumbersComponentsInRasterOrder) {
  save("dots.png", dots({15, 15}));
  EXPECT_EQ(succeeds("label dots.png -o labels.png").out, "labels.png: 64 components\n");
  const Pixels labels = load_ids("labels.png");
  EXPECT_EQ(labels.at(2, 0), 2U);
  EXPECT_EQ(labels.at(14, 14), 64U);
}

TEST_F(Pictures, LabelTakesConnectivityInvertAndOtsu) {
  write("corner.pgm", "P2 2 2 255  200 10  10 200\n");
  EXPECT_TRUE(holds(succeeds("label corner.pgm -o a.png --threshold 10").out, " 1 component"));
  EXPECT_TRUE(
      holds(succeeds("label corner.pgm -o b.png --threshold otsu --invert --connectivity 4").out,
            " 2 components at threshold 10"));
  EXPECT_EQ(load_ids("b.png").at(0, 1), 2U);
}

TEST_F(Pictures, TooManyLabelsForAPngAreRefusedNotWrapped) {
  save("dots.png", dots({513, 513}));
  const Outcome refused = fails("label dots.png -o labels.png");
  EXPECT_TRUE(holds(refused.err, "66049"));
  EXPECT_EQ(files_in("."), Lines{"dots.png"});
  succeeds("label dots.png -o labels.tif");
  EXPECT_EQ(load_ids("labels.tif").at(512, 512), 66049U);
}

TEST_F(Pictures, GenerateDependsOnTheSeedAlone) {
  succeeds("generate noise --size 33x17 --seed 7 -o a.ppm");
  succeeds("generate noise --size 33x17 --seed 7 -o b.ppm");
  succeeds("generate noise --size 33x17 --seed 8 -o c.ppm");
  EXPECT_EQ(read("a.ppm"), read("b.ppm"));
  EXPECT_NE(read("a.ppm"), read("c.ppm"));
  succeeds("generate shapes --size 200x100 --mask -o ids.png");
  EXPECT_EQ(load_ids("ids.png").size, (Size{200, 100}));
  EXPECT_GT(boxes("ids.png").size(), 1U);
}

TEST_F(Pictures, AGpuRunReportsItsLaunches) {
  SKIP_WITHOUT_GPU();
  save("step.png", step_at_column_8());
  const Outcome outcome = succeeds("sobel step.png -o out.png --kernel naive --block 32x4");
  EXPECT_TRUE(holds(outcome.err, "grid 1x4, block 32x4, 512 threads (256 idle)"));
  EXPECT_TRUE(holds(outcome.err, "CUDA start-up"));
}

}  // namespace
}  // namespace kernelscope::test
