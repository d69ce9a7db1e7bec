// The commands for an operation of your own.
#include "tests/app/cli/shell.hpp"

namespace kernelscope::test {
namespace {

using OwnOperation = Shell;

TEST_F(OwnOperation, IsWrittenUnderItsNameAndReplacesNothing) {
  EXPECT_TRUE(succeeds("new-operation 'my größe' deep/er").out.ends_with("deep/er/my größe.cu\n"));
  EXPECT_LT(lines_of(read("deep/er/my größe.cu")).size(), 50U);
  write("turn.cu", "mine");
  succeeds("new-operation turn.cu --example transpose");
  EXPECT_EQ(read("turn.cu"), "mine");
  EXPECT_TRUE(holds(read("turn_2.cu"), "bank conflicts"));
  EXPECT_TRUE(
      holds(is_refused("new-operation a --example fft").err, "transpose, histogram, median"));
  is_refused("new-operation a/b");
  EXPECT_TRUE(holds(is_refused("new-kernel median").err, "new-operation"));
}

TEST_F(OwnOperation, WithoutAGpuIsCompiledAndItsResourcesTold) {
  succeeds("new-operation turn --example transpose");
  for (const std::string command : {"verify", "bench", "sweep", "trace"}) {
    const Outcome outcome = shell("CUDA_VISIBLE_DEVICES= kernelscope " + command + " turn.cu");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(holds(outcome.err, "turn.cu compiles for sm_90, but was not run"));
    EXPECT_TRUE(holds(outcome.err, " registers, 4224 bytes of shared memory"));
  }
}

TEST_F(OwnOperation, AWrongCallSaysWhatTheFileAllows) {
  succeeds("new-operation m --example median");
  for (const auto& [call, words] : {std::pair("verify m.cu --set size=4", "odd, from 3 to 15"),
                                    {"verify m.cu --set size=big", "'big'"},
                                    {"verify m.cu --set size", "NAME=VALUE"},
                                    {"bench m.cu --set radius=1", "it has size"},
                                    {"sweep m.cu --kernel tuned", "its rungs are naive, tiled"},
                                    {"trace m.cu --kernel m.cu", "is a file already"},
                                    {"verify m.cu --batch 2", "one image"},
                                    {"verify sobel --kernel m.cu", "give it in place of sobel"},
                                    {"bench sobel --set size=3", "a built-in one has its options"},
                                    {"view --set size=3", "--op FILE.cu"}}) {
    EXPECT_TRUE(holds(is_refused(call).err, words));
  }
}

TEST_F(OwnOperation, IsCheckedTimedSweptAndTraced) {
  SKIP_WITHOUT_GPU();
  succeeds("new-operation m --example median");
  const auto rows = [&](const std::string& call) {
    return records_of(succeeds(call + " --size 203x67 --set size=3 --format csv").out);
  };
  auto checked = rows("verify m.cu");
  EXPECT_EQ(checked.at(0)["result"] + ", " + checked.at(1)["result"], "reference, ok");
  auto timed = rows("bench m.cu --repeat 3");
  ASSERT_EQ(timed.size(), 3U);
  EXPECT_EQ(timed[0]["op"], "m.cu");
  EXPECT_EQ(std::stod(timed[0]["speedup"]), 1);
  EXPECT_EQ(rows("sweep m.cu --kernel tiled --repeat 3").size(), 35U);
  EXPECT_EQ(rows("trace m.cu --kernel tiled").at(0)["stage"], "tiled");

  shell("sed 's/window\\[j . columns/1 + &/' m.cu > wrong.cu");
  EXPECT_TRUE(
      holds(fails("bench wrong.cu --size 203x67 --repeat 3").err, "wrong when it is timed"));
}

TEST_F(OwnOperation, AFirstRungWhoseRunsDifferFailsVerify) {
  SKIP_WITHOUT_GPU();
  write("m.cu", R"(#define KERNELSCOPE_FORMAT 2
#include <kernelscope.cuh>
__device__ int runs;
__global__ void late(int* out) { *out = ++runs > 3; }
constexpr void describe(ks::Operation& op) {
  op.gray_input();
  const auto out = op.array_output<int>(1);
  op.rung("only");
  op.launch<late>({.block = {1}}, out);
})");
  EXPECT_TRUE(holds(fails("verify m.cu").out, "its own runs differ"));
}

TEST_F(OwnOperation, ARungThatTakesTheHostLongToQueueIsSaidToIncludeThat) {
  SKIP_WITHOUT_GPU();
  write("m.cu", R"(#define KERNELSCOPE_FORMAT 2
#include <kernelscope.cuh>
__global__ void one(int* out) { *out = 1; }
constexpr void describe(ks::Operation& op) {
  op.gray_input();
  const auto out = op.array_output<int>(1);
  op.rung("once");
  op.launch<one>({.block = {1}}, out);
  op.rung("often");
  op.repeat(3000, [&](auto) { op.launch<one>({.block = {1}}, out); });
})");
  const Lines lines = lines_of(succeeds("bench m.cu --size 64x64 --repeat 9 --format csv").out);
  EXPECT_FALSE(holds(lines.at(1), "waits for the host"));
  EXPECT_TRUE(holds(lines.at(2), "waits for the host"));
}

}  // namespace
}  // namespace kernelscope::test
