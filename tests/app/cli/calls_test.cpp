// Help, wrong calls, and what happens without a GPU.
#include <fmt/format.h>

#include <sstream>
#include <utility>

#include "app/chain/gpu_startup.hpp"
#include "kernelscope/versions.hpp"
#include "tests/app/cli/shell.hpp"

namespace kernelscope::test {
namespace {

using Calls = Shell;

TEST_F(Calls, EveryCommandHasHelpWithExamples) {
  const std::string overview = succeeds("--help").out;
  for (const std::string name :
       {"view", "gray", "blur", "sobel", "canny", "threshold", "label", "boxes", "generate", "list",
        "verify", "bench", "sweep", "new-kernel", "new-operation", "info"}) {
    EXPECT_TRUE(holds(overview, "  " + name + " "));
    EXPECT_TRUE(holds(succeeds(name + " --help").out, "Examples:\n  kernelscope " + name));
  }
  EXPECT_TRUE(succeeds("--version").out.starts_with("kernelscope "));
}

TEST_F(Calls, AWrongCallNamesWhatIsAllowedAndWritesNothing) {
  save("a.png", noise({8, 8}, 1));
  const std::vector<std::pair<std::string, std::string>> calls{
      {"cany a.png", "canny"},
      {"canny a.png", "-o OUT"},
      {"canny -o b.png", "no input"},
      {"canny a.png -o b.jpg", ".png"},
      {"canny a.png -o b.png --nonsense", "--nonsense"},
      {"canny a.png -o b.png --blur 4", "odd"},
      {"canny a.png -o b.png --low nan", "finite"},
      {"canny a.png -o b.png --low -1", "0 or more"},
      {"canny a.png -o b.png --kernel best", "reference, cpu"},
      {"canny a.png -o b.png --block 64x64", "threads"},
      {"canny a.png -o b.png --block 32", "WxH"},
      {"canny a.png -o b.png --kernel cpu --block 64x64", "1024 threads"},
      {"canny a.png -o b.png --blur five", "odd"},
      {"gray a.png -o b.png --range 9,1", "LO below HI"},
      {"gray a.png -o b.png --format tif", "extension"},
      {"gray a.png a.png -o a.png", "folder"},
      {"label a.png -o b.png --threshold high", "otsu"},
      {"label a.png -o b.png --connectivity 6", "8, 4"},
      {"clean a.png -o b.png --holes 9 --morph open --from ids", "--from threshold"},
      {"threshold a.png -o b.png --adaptive 9 --threshold 9", "only one"},
      {"threshold a.png -o b.png --adaptive 8", "odd, from 3 to 255"},
      {"threshold a.png -o b.png --low 8", "--low"},
      {"boxes a.png -o b.png", "--overlay"},
      {"boxes a.png --format xml", "coco"},
      {"generate plaid -o b.png", "ramps"},
      {"generate noise --size 99999x99999 -o b.png", "--max-pixels"},
      {"verify sharpen", "sobel"},
      {"sweep canny --kernel cpu", "list"},
      {"bench all --kernel best", "list"}};
  for (const auto& [call, cure] : calls) {
    const Outcome outcome = is_refused(call);
    EXPECT_TRUE(holds(outcome.err, cure)) << call;
    EXPECT_EQ(lines_of(outcome.err).size(), 1U) << call;
    EXPECT_EQ(outcome.out, "") << call;
  }
  // Whether these are wrong depends on the file.
  for (const std::string level : {"-0.5", "256"}) {
    EXPECT_TRUE(holds(fails("label a.png -o b.png --threshold " + level).err,
                      "level is " + level + "; at 8 bits it must be from 0 to 255"));
  }
  EXPECT_EQ(files_in("."), Lines{"a.png"});
}

TEST_F(Calls, AnOptionThatNoStageReadsGetsANoticeAndChangesNothing) {
  save("a.png", dots({9, 9}));
  write("names.txt", "cell\n");
  const std::vector<std::pair<std::string, std::string>> calls{
      {"boxes a.png", "--weights fast"},
      {"boxes a.png", "--connectivity 4"},
      {"boxes a.png", "--classes names.txt"},
      {"boxes a.png --kernel cpu", "--block 32x8"},
      {"boxes a.png --from threshold", "--background none"},
      {"label a.png -o b.png --threshold 9", "--low 20"},
      {"label a.png -o b.png --from edges", "--threshold 9"},
      {"sobel a.png -o b.png --blur 0", "--sigma 2"},
      {"verify gray a.png --kernel cpu", "--high 90"},
      {"verify gray a.png --kernel cpu", "--block 32x8"}};
  for (const auto& [call, option] : calls) {
    const Outcome outcome = succeeds(fmt::format("{} {}", call, option));
    EXPECT_TRUE(holds(outcome.err, option.substr(0, option.find(' ')) + " has no effect"));
    EXPECT_EQ(outcome.out, succeeds(call).out) << call << ' ' << option;
  }
}

TEST_F(Calls, ListHasALineForEachVersion) {
  const Lines lines = lines_of(succeeds("list").out);
  std::size_t next = 0;
  for (const Operation operation : operations()) {
    for (const Version* version : versions(operation)) {
      std::istringstream words(lines.at(next++));
      std::string first;
      std::string second;
      words >> first >> second;
      EXPECT_EQ(first, name_of(operation));
      EXPECT_EQ(second, version->name);
    }
  }
  EXPECT_EQ(next, lines.size());
}

TEST_F(Calls, WithNoGpuTheDefaultIsCpuAndAGpuVersionIsAnError) {
  save("a.png", noise({8, 8}, 1));
  const std::string hidden = "export CUDA_VISIBLE_DEVICES=; kernelscope ";
  const Outcome fallback =
      shell(hidden + "sobel a.png a.png -o out -q 2>&1 | grep -c 'using `cpu`'");
  // Under a driver, a job this short ends without asking it for a GPU.
  EXPECT_EQ(fallback.out, has_gpu_driver() ? "0\n" : "1\n");
  EXPECT_EQ(files_in("out").size(), 2U);
  const Outcome shaped = shell(hidden + "sobel a.png -o shaped.png --block 32x4");
  EXPECT_EQ(shaped.status, 0);
  EXPECT_TRUE(holds(shaped.err, "using `cpu`"));
  for (const char* call : {"sobel a.png -o b.png --kernel tuned", "sobel a.png -o b.png --device 0",
                           "verify sobel --kernel naive", "sweep sobel"}) {
    const Outcome outcome = shell(hidden + call);
    EXPECT_EQ(outcome.status, 1) << call;
    EXPECT_TRUE(holds(outcome.err, "no GPU")) << call;
  }
  EXPECT_EQ(read("b.png"), "");
}

TEST_F(Calls, ViewWithNoDisplaySaysSo) { EXPECT_TRUE(holds(fails("").err, "display")); }

using Window = Shell;

TEST_F(Window, ABareInputOpensWithItsOptionsAndSavesAScreenshot) {
  SKIP_BECAUSE(missing_program("xvfb-run"));
  save("a.png", dots({15, 15}));
  const Outcome outcome = shell(
      R"(xvfb-run -a -s '-screen 0 1280x720x24' "$PROGRAM" a.png --op gray --block 32x4 --window 1280x720 --screenshot shot.png)");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(load_ids("shot.png").size, (Size{1280, 720}));
}

TEST_F(Window, BoxesOfAPhotoAreThoseOfItsThresholdUnlessIdsAreAsked) {
  SKIP_BECAUSE(missing_program("xvfb-run"));
  SKIP_WITHOUT_DATA();
  // The part of the window that holds the image and nothing that is timed.
  const auto canvas = [&](const std::string& options) {
    shell(
        R"(xvfb-run -a "$PROGRAM" "$DATA/photos/coins.png" --op boxes --window 1000x700 --screenshot shot.png )" +
        options);
    const Pixels shot = load_ids("shot.png");
    return paint({400, 300}, [&](int x, int y) { return shot.at(260 + x, 160 + y); }, 4).bytes;
  };
  const auto guessed = canvas("");
  EXPECT_TRUE(guessed == canvas("--from threshold --threshold 107"));
  EXPECT_FALSE(guessed == canvas("--from ids"));
}

TEST_F(Calls, InfoReportsEvenWithNoDisplay) {
  const Outcome outcome = succeeds("info");
  for (const char* fact : {"\ndriver ", "\nGPU ", "\nOpenGL ", "\ninterop "}) {
    EXPECT_TRUE(holds(outcome.out, fact));
  }
}

}  // namespace
}  // namespace kernelscope::test
