// kernelscope trace.
#include <nlohmann/json.hpp>

#include "tests/app/cli/shell.hpp"

namespace kernelscope::test {
namespace {

class TraceCommand : public Shell {
 protected:
  // Of 128 warps.
  std::vector<Record> sobel_rows(const std::string& options) {
    return records_of(succeeds("trace sobel --size 64x64 --format csv " + options).out);
  }
};

TEST_F(TraceCommand, WrongCallsAreRefusedWithTheirCause) {
  EXPECT_TRUE(holds(is_refused("trace sobel --kernel cpu").err, "GPU versions"));
  EXPECT_TRUE(holds(is_refused("trace sobel --only cpu").err, "only GPU versions"));
  EXPECT_TRUE(holds(is_refused("trace chain").err, "one operation"));
  EXPECT_TRUE(holds(is_refused("trace sobel --pixel 3").err, "X,Y"));
  EXPECT_TRUE(holds(is_refused("trace sobel --pixel 3,4 --rows lines").err, "--rows"));
  EXPECT_TRUE(holds(missing_gpu().empty() ? is_refused("trace sobel --size 8x8 --pixel 8,0").err
                                          : fails("trace sobel").err,
                    missing_gpu().empty() ? "outside the image" : "needs a GPU"));
}

TEST_F(TraceCommand, HasARowForEachLineAndKindOfAccess) {
  SKIP_WITHOUT_GPU();
  std::vector<Record> rows = sobel_rows("--kernel naive --block 4x64");
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0]["access"], "load");
  EXPECT_EQ(rows[0]["requests"], "1024");
  for (const auto& [column, value] : Record{{"kernel", "naive"},
                                            {"stage", "magnitude"},
                                            {"file", "gpu/sobel/naive.cu"},
                                            {"space", "global"},
                                            {"access", "store"},
                                            {"requests", "128"},
                                            {"cost", "1024"},
                                            {"ideal", "128"},
                                            {"active", "1.00"},
                                            {"sampled", "1"},
                                            {"result", "ok"}}) {
    EXPECT_EQ(rows[1][column], value) << column;
  }
  const std::string call = "trace sobel --size 64x64 --kernel naive --block 1x32";
  EXPECT_TRUE(holds(succeeds(call + " --format json").out, R"("requests": 128, "cost": 4096)"));
}

TEST_F(TraceCommand, LinesAndBlocksAddUpToThePtxOfTheWhole) {
  SKIP_WITHOUT_GPU();
  for (const auto& [kind, column] : Record{{"lines", "instructions"}, {"blocks", "ptx"}}) {
    std::vector<Record> rows = sobel_rows("--kernel wide --rows " + kind);
    double instructions = 0;
    for (Record& row : rows) instructions += std::stod(row[column]);
    EXPECT_NEAR(instructions / 128, std::stod(rows.at(0)["ptx_per_pixel"]), 0.006) << kind;
  }
}

TEST_F(TraceCommand, FollowsAPixelInAUsersKernelAndFailsOnAWrongAnswer) {
  SKIP_WITHOUT_GPU();
  succeeds("new-kernel sobel");
  std::vector<Record> rows = sobel_rows("--kernel my_sobel.cu --pixel 40,9");
  ASSERT_FALSE(rows.empty());
  EXPECT_EQ(rows.front()["image"], "input");
  EXPECT_EQ(rows.back()["image"], "output");
  EXPECT_EQ(rows.back()["file"], "my_sobel.cu");
  shell("sed -i 's/min(255, /min(9, /' my_sobel.cu");
  EXPECT_TRUE(holds(fails("trace sobel --size 64x64 --kernel my_sobel.cu").out, "pixels differ"));
}

TEST_F(TraceCommand, EachKernelHasARowForEveryLimitWithItsVerdictFirst) {
  SKIP_WITHOUT_GPU();
  const auto rows = nlohmann::json::parse(
      succeeds("trace sobel --kernel naive --block 8x1 --rows limits --format json").out);
  ASSERT_EQ(rows.size(), 12U);
  EXPECT_EQ(rows[0]["limit"], "blocks");
  EXPECT_TRUE(holds(rows[0]["note"], "It has 1,036,800 blocks of 8 threads"));
  for (const auto& row : rows)
    EXPECT_NEAR(row["share"], row["time_us"].get<double>() / row["kernel_us"].get<double>(), 0.006);
  const Lines plain = lines_of(succeeds("trace sobel --kernel naive --block 8x1").out);
  EXPECT_TRUE(holds(plain.at(2), "Bound by starting blocks"));
}

TEST_F(TraceCommand, BlamesTheTableInConstantMemoryAndNotTheHalo) {
  SKIP_WITHOUT_GPU();
  SKIP_WITHOUT_DATA();
  const auto rows =
      nlohmann::json::parse(succeeds("trace $DATA/kernels/bilateral.cu --pattern noise --kernel "
                                     "const_lut --rows limits --format json")
                                .out);
  EXPECT_EQ(rows[0]["limit"], "constant");
  EXPECT_EQ(rows[0]["line"], 118);
}

TEST_F(TraceCommand, VerifyFailsOnARaceOrOnAnUnwrittenWordThatMatters) {
  SKIP_WITHOUT_GPU();
  SKIP_WITHOUT_DATA();
  EXPECT_TRUE(holds(fails("verify $DATA/kernels/race.cu --set n=64").out,
                    "a race on shared memory between lines 21 and 23"));
  EXPECT_TRUE(holds(fails("verify $DATA/kernels/hist_bug.cu").out,
                    "line 6 reads shared memory that nothing wrote"));
  const std::string bugs = fails("verify $DATA/kernels/bugs.cu").out;
  EXPECT_TRUE(holds(bugs, "a race on shared memory between lines 16 and 20"));
  EXPECT_TRUE(holds(bugs, "line 40 reads shared memory that nothing wrote"));
  const std::string traced =
      fails("trace $DATA/kernels/bugs.cu --kernel no_sync --size 640x480").out;
  EXPECT_TRUE(holds(lines_of(traced).at(1), "no_sync at 32x8: it is wrong: a race"));
}

TEST_F(TraceCommand, AVersionThatIsTooSlowIsSampledAndSaysSo) {
  SKIP_WITHOUT_GPU();
  EXPECT_TRUE(holds(succeeds("trace threshold --adaptive 255 --kernel naive").out, "sampled"));
}

}  // namespace
}  // namespace kernelscope::test
