// Checking an operation of your own against NumPy, and then running it on files.
#include "tests/app/cli/shell.hpp"
#include "tests/app/cli/users_kernels.hpp"

namespace kernelscope::test {
namespace {

class OwnUse : public Shell {
 protected:
  void SetUp() override {
    if (const std::string lack = missing_python(); !lack.empty()) GTEST_SKIP() << lack;
    write("blend.cu", blend_file());
    run_python(R"(
random = np.random.default_rng(1)
a, b = random.integers(0, 65536, (2, 67, 203))
np.save("a.npy", np.uint16(a)); np.save("b.npy", np.uint16(b))
np.save("blend.npy", (a * 70 + b * 30) // 100)
np.save("gray.npy", np.uint8(a >> 8)))");
  }
};

TEST_F(OwnUse, CompileNeedsNoGpuAndFailsOnlyForAnError) {
  write("bad.cu", blend_file() + "oops");
  const Outcome good = shell("CUDA_VISIBLE_DEVICES= kernelscope compile blend.cu --arch 86");
  EXPECT_EQ(good.status, 0);
  EXPECT_TRUE(holds(good.out, "blend.cu compiles for sm_86\n  kernel: "));
  const Outcome bad = fails("compile bad.cu missing.cu blend.cu");
  EXPECT_TRUE(holds(bad.err, "bad.cu"));
  EXPECT_TRUE(holds(bad.err, "missing.cu: error: cannot read the file"));
  EXPECT_TRUE(holds(bad.out, "blend.cu compiles"));
  const Outcome run =
      shell("CUDA_VISIBLE_DEVICES= kernelscope run blend.cu a.npy --with other=b.npy -o c.png");
  EXPECT_EQ(run.status, 1);
  EXPECT_TRUE(holds(run.err, "this call needs a GPU"));
}

TEST_F(OwnUse, AWrongCallNamesTheInputs) {
  for (const auto& [call, words] :
       {std::pair("run blend.cu a.npy -o c.png", "add --with other=FILE"),
        {"run blend.cu a.npy -o c.png --with mask=b.npy", "it has other"},
        {"run blend.cu a.npy -o c.png --with b.npy", "NAME=FILE"},
        {"run blend.cu a.npy -o c.png --with other=b.npy --kernel third", "are first, second"},
        {"verify sobel --with other=b.npy", "an operation of your own"},
        {"sobel a.npy -o c.png --kernel blend.cu", "kernelscope run"}})
    EXPECT_TRUE(holds(is_refused(call).err, words));
  EXPECT_TRUE(holds(fails("verify blend.cu --with other=none.png").err, "none.png"));
}

TEST_F(OwnUse, ExpectJudgesEveryVersionByValuesHoweverTheyWereSaved) {
  run_python(R"(
gray = np.load("gray.npy")
np.save("doubles.npy", gray.astype(float)); np.save("rgb.npy", np.dstack([gray] * 3))
np.save("mask.npy", gray > 99); np.save("turned.npy", gray.T.copy())
off = gray.astype(int); off[3, 5] += 2; off[9, 0] -= 7; np.save("off.npy", off))");
  for (const std::string file : {"gray.npy", "doubles.npy", "rgb.npy"})
    succeeds("verify blur gray.npy --blur 1 --expect " + file);
  succeeds("verify threshold gray.npy --threshold 99 --expect mask.npy");
  fails("verify threshold gray.npy --threshold 120 --expect mask.npy");
  const std::string rows = fails("verify blur gray.npy --blur 1 --expect off.npy").out;
  EXPECT_TRUE(holds(lines_of(rows).at(2), "reference"));
  EXPECT_TRUE(holds(lines_of(rows).at(2), "2 pixels differ, first at row 3, column 5"));
  EXPECT_TRUE(holds(lines_of(rows).at(2), "the largest error is 7"));
  EXPECT_TRUE(holds(is_refused("verify blur gray.npy --expect turned.npy").err,
                    "is 67x203, and the output is 203x67"));
  is_refused("verify all --expect gray.npy");
  is_refused("verify boxes --expect gray.npy");
}

TEST_F(OwnUse, ExpectTakesAPicturesOwnUnits) {
  run_python(R"(np.save("signed.npy", np.int16(np.load("gray.npy")) - 100))");
  succeeds("verify blur signed.npy --blur 1 --expect signed.npy");
}

TEST_F(OwnUse, TwoDeepInputsAreCheckedAndWritten) {
  SKIP_WITHOUT_GPU();
  const std::string call = " blend.cu a.npy --with other=b.npy --set share=30";
  const auto rows = records_of(succeeds("verify" + call + " --expect blend.npy --format csv").out);
  EXPECT_EQ(rows.at(0).at("result") + rows.at(1).at("result"), "okok");
  EXPECT_TRUE(holds(lines_of(fails("verify" + call + " --expect a.npy").out).at(2), "differs"));
  succeeds("run" + call + " -o c.npy");
  run_python(
      R"(c = np.load("c.npy"); assert c.dtype == np.uint16 and (c == np.load("blend.npy")).all()
np.save("part.npy", np.tile(c[5:25, 3:43], (3, 3))[:50, :100]))");
  succeeds("verify" + call + " --crop 40x20+3+5 --size 100x50 --expect part.npy");
  EXPECT_TRUE(holds(fails("run blend.cu a.npy --with other=part.npy -o d.npy").err,
                    "other is 100x50, and must be 203x67"));
  is_refused("run" + call + " -o b.npy");
}

TEST_F(OwnUse, ValuesArriveUnchangedOrAreRefused) {
  SKIP_WITHOUT_GPU();
  write("float.cu", copy_file("float"));
  write("float3.cu", copy_file("float3"));
  write("short.cu", copy_file("ks::u16"));
  run_python(R"(
reals = np.float32(np.random.default_rng(2).normal(size=(67, 203, 3)) ** 9)
reals[0, :3, 0] = np.nan, -np.inf, 1e-42
np.save("colors.npy", reals); np.save("reals.npy", reals[..., 0].copy()))");
  for (const std::string call :
       {"float.cu reals.npy --expect reals.npy", "float.cu a.npy --expect a.npy",
        "float3.cu colors.npy --expect colors.npy", "short.cu gray.npy --expect gray.npy",
        "short.cu blend.npy --expect blend.npy"})
    succeeds("verify " + call);
  succeeds("run float3.cu colors.npy -o same.npy");
  succeeds("run float.cu reals.npy reals.npy -o out/");
  run_python(R"(import tifffile, glob
assert np.load("same.npy").tobytes() == np.load("colors.npy").tobytes()
assert tifffile.imread(glob.glob("out/*.tif")[0]).tobytes() == np.load("reals.npy").tobytes())");
  EXPECT_TRUE(holds(fails("run short.cu reals.npy -o x.png").err,
                    "holds only whole numbers from 0 to 65535"));
}

TEST_F(OwnUse, AToleranceForWholeNumbersPassesSmallErrorsAndTellsTheLargest) {
  SKIP_WITHOUT_GPU();
  write(
      "near.cu",
      users_file(
          "ks::Image<ks::u8> out, int error", "out(x, y) = 9 + (x == y ? error : 0);",
          R"(auto in = op.gray_input(); auto out = op.output<ks::u8>(in.width, in.height, {.absolute = 1});
         op.rung("a"); op.launch<kernel>({.over = out}, out, 0);
         op.rung("b"); op.launch<kernel>({.over = out}, out, op.whole("error", {0, 9, 1}));)"));
  EXPECT_TRUE(
      holds(succeeds("verify near.cu").out, "within the tolerance; the largest error is 1"));
  EXPECT_TRUE(
      holds(fails("verify near.cu --set error=3").out,
            "719 pixels differ, first at row 0, column 0: 12, not 9; the largest error is 3"));
}

TEST_F(OwnUse, TheBilateralExampleAgreesWithNumPyAlsoWithProbesInIt) {
  SKIP_WITHOUT_GPU();
  succeeds("new-operation b --example bilateral");
  run_python(R"(
gray = np.load("gray.npy") / 1.0
windows = np.lib.stride_tricks.sliding_window_view(np.pad(gray, 4, "edge"), (9, 9))
j, i = np.mgrid[-4:5, -4:5]
weights = np.exp(-(i**2 + j**2) / 8 - (windows - gray[..., None, None]) ** 2 / (2 * 60**2))
np.save("right.npy", np.rint((weights * windows).sum((2, 3)) / weights.sum((2, 3)))))");
  const std::string call = " b.cu gray.npy --set space=2 --set range=60";
  succeeds("verify" + call + " --expect right.npy");
  fails("verify b.cu gray.npy --set range=60 --expect right.npy");
  succeeds("trace" + call);
}

TEST_F(OwnUse, SetUpIsNotTimedAndAnInputCanFillAConstantArray) {
  SKIP_WITHOUT_GPU();
  write(
      "lut.cu",
      users_file("ks::Image<const ks::u8> in, ks::Image<float> out", "out(x, y) = table[in(x, y)];",
                 R"(auto in = op.gray_input(); auto out = op.output<float>(in.width, in.height, {});
         op.setup([&] { op.copy_to<table>(op.input<float>("table", 256)); });
         op.rung("a"); op.launch<kernel>({.over = out}, in, out);)",
                 "__constant__ float table[256];"));
  run_python(R"(table = np.float32(np.arange(256) ** 0.45); np.save("table.npy", table)
np.save("right.npy", table[np.load("gray.npy")]))");
  const std::string call = " lut.cu gray.npy --with table=table.npy";
  succeeds("verify" + call + " --expect right.npy");
  const auto rows = records_of(succeeds("bench --repeat 3 --stages --format csv" + call).out);
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[1].at("median_us"), rows[0].at("median_us"));
}

TEST_F(OwnUse, RatesAndTheFollowedWarpGoByTheOutput) {
  SKIP_WITHOUT_GPU();
  write("twice.cu", doubling_file());
  const Record row = records_of(succeeds("bench twice.cu --size 1000x500 --format csv").out).at(0);
  EXPECT_NEAR(std::stod(row.at("gpixel_per_s")) * std::stod(row.at("median_us")), 2000, 5);
  EXPECT_TRUE(holds(succeeds("trace twice.cu --size 100x50 --pixel 170,93").out,
                    "warp 5 of block (5, 11) wrote pixel (170, 93)"));
  is_refused("trace twice.cu --size 100x50 --pixel 200,0");
}

TEST_F(OwnUse, AFolderIsRunOnManyThreadsAndResumedOnlyForTheSameCode) {
  SKIP_WITHOUT_GPU();
  write("twice.cu", doubling_file());
  run_python(R"(import os; os.mkdir("in")
for i in range(12): np.save(f"in/{i}.npy", np.load("gray.npy")[i:, : 50 + i].copy()))");
  const std::string call = "run twice.cu in -o out --format npy -j 4 --skip-existing";
  succeeds(call);
  run_python(R"(for i in range(12):
    assert (np.load(f"out/{i}.npy") == np.load(f"in/{i}.npy").repeat(2, 0).repeat(2, 1)).all())");
  if (!holds(succeeds(call).err, "12 frames skipped")) GTEST_SKIP() << "files here keep no stamps";
  shell("sed -i 's/= in(/= 255 - in(/' twice.cu");
  EXPECT_FALSE(holds(succeeds(call).err, "skipped as done"));
}

TEST_F(OwnUse, AnArrayIsWrittenAsNumPyHasIt) {
  SKIP_WITHOUT_GPU();
  succeeds("new-operation h --example histogram");
  succeeds("run h.cu gray.npy -o counts.npy --set bins=256");
  run_python(R"(right = np.bincount(np.load("gray.npy").ravel()); np.save("right.npy", right)
assert np.load("counts.npy").tolist() == right.tolist())");
  succeeds("verify h.cu gray.npy --set bins=256 --expect right.npy");
}

TEST_F(OwnUse, APresetHoldsItAmongOtherStepsAndARedoneOperationRunsToo) {
  SKIP_WITHOUT_GPU();
  succeeds("new-operation m chains --example median");
  write("chains/count.json", R"({"kernelscope_chain": 2, "steps": [{"op": "gray"},
    {"op": "m.cu", "kernel": "tiled", "set": {"size": 3}}, {"op": "threshold", "level": 150},
    {"op": "label"}, {"op": "boxes"}]})");
  succeeds("run chains/m.cu gray.npy --set size=3 -o median.png");
  const Lines right = boxes("median.png --threshold 150");
  EXPECT_GT(right.size(), 20U);
  EXPECT_EQ(boxes("chains/count.json gray.npy", "run"), right);
  EXPECT_EQ(boxes("gray.npy --preset chains/count.json --kernel cpu"), right);
  EXPECT_NE(boxes("chains/count.json gray.npy --set size=5", "run"), right);

  succeeds("new-kernel blur");
  succeeds("blur gray.npy --blur 11 -o ours.npy");
  succeeds("blur gray.npy --blur 11 -o mine.npy --kernel my_blur.cu");
  succeeds("run my_blur.cu gray.npy --set size=11 -o run.npy");
  EXPECT_EQ(read("mine.npy"), read("ours.npy"));
  EXPECT_EQ(read("run.npy"), read("ours.npy"));
}

}  // namespace
}  // namespace kernelscope::test
