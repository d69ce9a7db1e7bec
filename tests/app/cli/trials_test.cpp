// kernelscope verify, bench and sweep.
#include <algorithm>
#include <set>

#include "kernelscope/versions.hpp"
#include "tests/app/cli/shell.hpp"

namespace kernelscope::test {
namespace {

class Trials : public Shell {
 protected:
  std::vector<Record> rows(const std::string& arguments) {
    return records_of(succeeds(arguments + " --format csv").out);
  }
};

TEST_F(Trials, VerifyChecksEveryVersionThatCanRunHere) {
  std::set<std::string> checked;
  for (Record& row : rows("verify all --size 203x67")) {
    EXPECT_EQ(row["result"], "ok");
    checked.insert(row["op"] + " " + row["kernel"]);
  }
  std::set<std::string> expected;
  for (const Operation operation : operations()) {
    for (const Version* version : versions(operation)) {
      if (version->on_gpu() && !missing_gpu().empty()) continue;
      expected.insert(std::string(name_of(operation)).append(" ").append(version->name));
    }
  }
  EXPECT_EQ(checked, expected);
}

TEST_F(Trials, OneInputServesEveryOperation) {
  SKIP_WITHOUT_DATA();
  EXPECT_TRUE(
      holds(succeeds(R"(verify all "$DATA/photos/rocket.jpg")").out, "boxes --from threshold"));
  EXPECT_TRUE(
      holds(succeeds(R"(verify all "$DATA/masks/ncolor_cells_u16.png")").out, "32-bit ids"));
}

TEST_F(Trials, BenchTilesItsInputAndTimesEachWidthOfId) {
  save("mask.png", dots({9, 9}));
  auto timed = rows("bench boxes mask.png --size 64x48 --id-bits 8,32 --kernel cpu --repeat 3");
  ASSERT_EQ(timed.size(), 2U);
  EXPECT_EQ(timed[0]["id_bits"], "8");
  EXPECT_EQ(timed[1]["id_bits"], "32");
  EXPECT_EQ(timed[1]["width"], "64");
  EXPECT_EQ(timed[1]["height"], "48");
  EXPECT_EQ(timed[1]["samples"], "3");
  EXPECT_GT(std::stod(timed[1]["median_us"]), 0);
  EXPECT_TRUE(timed[1].contains("block") && timed[1].contains("floor_us"));
}

TEST_F(Trials, VerifyChecksABatch) {
  const auto checked = rows("verify all --batch 40 --size 21x9 --kernel cpu,reference");
  EXPECT_GE(checked.size(), 2 * operations().size());
  for (const Record& row : checked) {
    EXPECT_EQ(row.at("result"), "ok");
    EXPECT_EQ(row.at("batch"), "40");
  }
}

TEST_F(Trials, BenchCountsEveryPixelOfABatch) {
  std::vector<std::string> names;
  for (const char* target : {"label", "sam"}) {
    for (Record& row :
         rows(std::string("bench ") + target + " --batch 6 --kernel cpu --repeat 3")) {
      names.push_back(row["op"]);
      EXPECT_EQ(row["batch"] + " of " + row["width"] + "x" + row["height"], "6 of 256x256");
      EXPECT_NEAR(std::stod(row["gpixel_per_s"]), 6 * 256 * 256 / std::stod(row["median_us"]) / 1e3,
                  0.01);
    }
  }
  EXPECT_EQ(names, (std::vector<std::string>{"label", "components", "fill_holes", "mask_boxes"}));
}

TEST_F(Trials, BenchChainPrintsJson) {
  const std::string json =
      succeeds("bench chain --size 40x30 --repeat 1 --only cpu --format json").out;
  EXPECT_TRUE(
      json.starts_with("[\n  {\"op\": \"chain\", \"kernel\": \"reference\", \"block\": null"))
      << json;
  EXPECT_TRUE(holds(json, "},\n  {"));
  EXPECT_TRUE(json.ends_with("}\n]\n"));
}

TEST_F(Trials, BenchGivesTheFloorTheTransfersAndEachStage) {
  SKIP_WITHOUT_GPU();
  std::set<std::string> stages;
  double shares = 0;
  for (Record& row : rows("bench canny --size 640x480 --only gpu --repeat 5 --stages")) {
    EXPECT_GT(std::stod(row["median_us"]), 0);
    if (!row["stage"].empty()) {
      stages.insert(row["stage"]);
      if (row["kernel"] == "tuned") shares += std::stod(row["share"]);
      continue;
    }
    for (const char* key : {"floor_us", "speedup", "upload_us", "download_us", "startup_us"}) {
      EXPECT_GT(std::stod(row[key]), 0) << key;
    }
  }
  EXPECT_GE(stages.size(), 4U);
  EXPECT_NEAR(shares, 1, 0.02);
}

TEST_F(Trials, BenchGivesUpOnAVersionThatTakesTooLongAndGoesOn) {
  SKIP_WITHOUT_GPU();
  auto timed = rows(
      "bench canny --pattern spiral --blur 0 --size 1024x1024 --kernel naive,tuned --timeout 0.01");
  ASSERT_EQ(timed.size(), 2U);
  EXPECT_TRUE(holds(timed[0]["note"], "gave up"));
  EXPECT_GT(std::stod(timed[1]["median_us"]), 0);
}

TEST_F(Trials, SweepCoversTheShapesFrom8x1To32x32) {
  SKIP_WITHOUT_GPU();
  std::set<std::string> blocks;
  for (Record& row : rows("sweep sobel --kernel naive --size 320x200 --repeat 3")) {
    EXPECT_GT(std::stod(row["floor_us"]), 0);
    blocks.insert(row["block"]);
  }
  EXPECT_TRUE(blocks.contains("8x1") && blocks.contains("32x32") && blocks.contains("1024x1"));
}

TEST_F(Trials, SweepCallsAShapeFastestOnlyIfNoOtherTiesWithIt) {
  SKIP_WITHOUT_GPU();
  std::vector<Record> shapes = rows("sweep canny --size 640x480 --repeat 21");
  const auto time_of = [](Record& row, const char* key) { return std::stod(row[key]); };
  Record best = std::ranges::min(shapes, {}, [&](Record row) { return time_of(row, "median_us"); });
  const auto ties = std::ranges::count_if(
      shapes, [](Record row) { return row["note"].ends_with("tied for fastest"); });
  EXPECT_TRUE(best["note"].ends_with("fastest"));
  EXPECT_NE(ties, 1);
  for (Record& row : shapes) {
    // The figures are printed to 0.01.
    const double gap = time_of(row, "median_us") - time_of(best, "median_us");
    if (gap + 0.03 < time_of(row, "spread_us") + time_of(best, "spread_us") && row != best) {
      EXPECT_TRUE(holds(row["note"], "tied for fastest"));
    }
  }
}

TEST_F(Trials, LaunchBoundsCostOnlyTheRowsOfTheShapesThatTheyRuleOut) {
  SKIP_WITHOUT_GPU();
  shell(
      R"sh(sed 's/__global__ void/& __launch_bounds__(256)/' "$(kernelscope new-kernel sobel)" > bound.cu)sh");
  for (const std::string command : {"sweep --repeat 3", "verify --every-block"}) {
    std::set<std::string> done;
    std::set<std::string> ruled_out;
    for (Record& row : rows(command + " sobel --kernel bound.cu --size 203x67")) {
      if (row["result"] == "ok" || !row["median_us"].empty()) done.insert(row["block"]);
      if (holds(row["note"], "allow 256 threads")) ruled_out.insert(row["block"]);
    }
    EXPECT_EQ(done.size(), 21U) << command;
    EXPECT_EQ(ruled_out.size(), 14U) << command;
    EXPECT_TRUE(done.contains("256x1") && ruled_out.contains("32x16")) << command;
  }
  fails("bench sobel --kernel bound.cu --size 203x67 --block 32x16");
}

TEST_F(Trials, NewKernelNeverReplacesAFile) {
  write("my_sobel.cu", "mine");
  const Lines printed = lines_of(succeeds("new-kernel sobel").out);
  ASSERT_EQ(printed.size(), 1U);
  EXPECT_TRUE(holds(read(printed[0]), "__global__"));
  EXPECT_EQ(read("my_sobel.cu"), "mine");
}

TEST_F(Trials, WithoutAGpuAKernelOfYourOwnIsStillCompiled) {
  const std::string verify = "CUDA_VISIBLE_DEVICES= kernelscope verify sobel --kernel my_sobel.cu";
  succeeds("new-kernel sobel");
  const Outcome good = shell(verify);
  EXPECT_EQ(good.status, 1);
  EXPECT_TRUE(holds(good.err, "my_sobel.cu compiles for sm_90, but was not run"));
  const std::size_t lines = lines_of(read("my_sobel.cu")).size();
  const Outcome bad = shell("echo 'int broken = ;' >> my_sobel.cu; " + verify);
  EXPECT_EQ(bad.status, 1);
  EXPECT_TRUE(holds(bad.err, "my_sobel.cu:" + std::to_string(lines + 1)));
}

TEST_F(Trials, AKernelOfYourOwnIsCheckedAndTimedLikeTheOthers) {
  SKIP_WITHOUT_GPU();
  shell(R"sh(mv "$(kernelscope new-kernel sobel)" mine.cu)sh");
  EXPECT_EQ(rows("verify all --kernel mine.cu --size 203x67").at(0)["result"], "ok");
  auto timed = rows("bench sobel --kernel mine.cu --size 203x67 --repeat 3");
  ASSERT_EQ(timed.size(), 3U);
  EXPECT_EQ(timed[2]["kernel"], "mine.cu");
  EXPECT_GT(rows("sweep sobel --kernel mine.cu --size 203x67 --repeat 3").size(), 4U);
  is_refused("verify blur --kernel mine.cu");

  shell("sed 's/255/200/g' mine.cu > wrong.cu");
  EXPECT_TRUE(holds(fails("verify sobel --kernel wrong.cu --pattern noise --size 203x67").out,
                    "first at row "));
}

}  // namespace
}  // namespace kernelscope::test
