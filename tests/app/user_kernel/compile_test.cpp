// Compiling and watching users' kernels, which needs NVRTC but no GPU.
#include <gmock/gmock.h>

#include <condition_variable>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "app/base/temporary_folder.hpp"
#include "app/user_kernel/starter.hpp"
#include "app/user_kernel/watcher.hpp"
#include "tests/app/user_kernel/kernel_text.hpp"
#include "tests/app/user_kernel/launch_log.hpp"

namespace kernelscope::user_kernel {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// Along a row, of a Sobel kernel.
int pixels_a_thread(const Kernel& kernel) {
  return launches_of(kernel, Values(Operation::sobel), {9, 9}, {{1, 1}}).at(0).grid.tile.width;
}

class KernelFile : public testing::Test {
 protected:
  std::string save(const std::string& name, const std::string& text) {
    std::ofstream(folder + "/" + name, std::ios::binary) << text;
    return folder + "/" + name;
  }
  Compilation compile(const std::string& text) { return compiler.compile("mine.cu", text); }

  TemporaryFolder temporary;
  std::string folder = temporary.path();
  Compiler compiler{90};
};

TEST_F(KernelFile, EveryStarterCompilesWithoutAWarning) {
  for (const Operation operation : operations()) {
    if (operation == Operation::measure) continue;
    const Compilation result = compiler.compile(write_starter(operation, folder));
    EXPECT_EQ(result.log, "");
    ASSERT_TRUE(result.kernel);
    EXPECT_EQ(result.kernel->version.operation, operation);
    EXPECT_EQ(result.kernel->version.name, "my_" + std::string(name_of(operation)) + ".cu");
    EXPECT_TRUE(result.kernel->version.blocks.accepts({7, 3}));
  }
  EXPECT_FALSE(has_starter(Operation::measure));
  EXPECT_THROW(write_starter(Operation::measure, folder), ArgumentError);
}

TEST_F(KernelFile, NewKernelNeverOverwritesAFile) {
  const std::string mine = save("my_blur.cu", "mine");
  EXPECT_EQ(write_starter(Operation::blur, folder), folder + "/my_blur_2.cu");
  EXPECT_EQ(fs::file_size(mine), 4U);
  EXPECT_THROW(write_starter(Operation::blur, mine), Error);
}

TEST_F(KernelFile, StatesItsLaunchInConstantExpressions) {
  const Compilation result =
      compile("constexpr int twice(int n) { return 2 * n; }\n" +
              sobel_file("static_assert(launch.pixels_per_thread.width == 16);",
                         ".pixels_per_thread = {twice(8), 3}, .block = {64, 2},"
                         ".blocks = ks::Blocks::whole_warps, .shared_bytes_per_pixel = 4,"
                         ".shared_halo = 15"));
  ASSERT_TRUE(result.kernel) << result.log;
  const Grid grid = launches_of(*result.kernel, Values(Operation::sobel), {3000, 100}).at(0).grid;
  EXPECT_EQ(grid.tile, (Size{1024, 6}));
  EXPECT_EQ(grid.blocks.x, 3U);
  EXPECT_EQ(grid.blocks.y, 17U);
  EXPECT_EQ(grid.shared_bytes, 4U * (1024 + 30) * (6 + 30));
  const BlockRule& blocks = result.kernel->version.blocks;
  EXPECT_EQ(blocks.preferred, (BlockShape{64, 2}));
  EXPECT_TRUE(blocks.accepts({96, 5}));
  EXPECT_FALSE(blocks.accepts({16, 2}));
}

TEST_F(KernelFile, MayAcceptOneBlockShapeOnly) {
  const Compilation result =
      compile(sobel_file("", ".block = {16, 4}, .blocks = ks::Blocks::only_this"));
  ASSERT_TRUE(result.kernel) << result.log;
  EXPECT_EQ(result.kernel->version.blocks.accepted(), (std::vector{BlockShape{16, 4}}));
}

TEST_F(KernelFile, ErrorsAndWarningsCarryTheirLines) {
  const Compilation result = compile(sobel_file("int unused = 1;\njob.magnitude(x, y) = typo;"));
  EXPECT_FALSE(result.kernel);
  ASSERT_EQ(result.diagnostics.size(), 2U) << result.log;
  EXPECT_THAT(result.log, HasSubstr("mine.cu:7: warning: "));
  EXPECT_THAT(result.log, HasSubstr("mine.cu:8: error: identifier \"typo\" is undefined\n"
                                    "    8 | job.magnitude(x, y) = typo;"));
}

TEST_F(KernelFile, EachMistakeInTheFormatIsExplained) {
  const std::string good = sobel_file("");
  const auto with = [&](const std::string& from, const std::string& to) {
    return std::string(good).replace(good.find(from), from.size(), to);
  };
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"", "__global__ void kernel(JOB job)"},
      {with("void kernel", "void mine"), "__global__ void kernel(JOB job)"},
      {with("ks::Sobel job", "int* job"), "__global__ void kernel(JOB job)"},
      {with("__global__", "__device__"), "__global__ void kernel(JOB job)"},
      {with("launch{", "other{"), "constexpr ks::Launch launch"},
      {with("FORMAT 1", "FORMAT 2"), "constexpr void describe(ks::Operation& op)"},
      {with("FORMAT 1", "FORMAT 3"), "it reads formats 1 and 2"},
      {with("#define", "//"), "#define KERNELSCOPE_FORMAT 2`, or 1"},
      {sobel_file("", ".pixels_per_thread = {0, 1}"), "pixels_per_thread.width must be from 1"},
      {sobel_file("", ".pixels_per_thread = {1, -4}"), "pixels_per_thread.height must be from 1"},
      {sobel_file("", ".block = {64, 64}"), "block.height must be from 1 to 16"},
      {sobel_file("", ".block = {8, 8}, .blocks = ks::Blocks::whole_warps"), "multiple of 32"},
      {sobel_file("asm(\"nonsense;\");"), "nonsense"},
      {std::string("\x89PNG\0\0", 6), "not text"}};
  for (const auto& [text, explanation] : mistakes) {
    const Compilation result = compile(text);
    EXPECT_FALSE(result.kernel) << text;
    EXPECT_THAT(result.log, HasSubstr(explanation)) << text;
  }
}

TEST_F(KernelFile, ReadsTheSameHoweverAnEditorSavedIt) {
  const std::string clean = sobel_file("#define ONE \\\n 1\nint n = ONE;");
  const auto rewrite = [&](std::string text, auto each) {
    for (const char c : clean) text += each(c);
    return text;
  };
  for (const std::string& text :
       {rewrite("\xef\xbb\xbf", [](char c) { return c == '\n' ? "\r\n" : std::string{c}; }),
        rewrite("", [](char c) { return c == '\n' ? '\r' : c; }),
        rewrite("\xff\xfe", [](char c) { return std::string{c, 0}; }),
        rewrite("\xfe\xff", [](char c) { return std::string{0, c}; }),
        clean.substr(0, clean.size() - 1)}) {
    const Compilation result = compile(text);
    ASSERT_TRUE(result.kernel) << result.log;
    EXPECT_EQ(result.kernel->file->source, clean);
    EXPECT_THAT(result.log, HasSubstr("mine.cu:9: warning"));
  }
  EXPECT_EQ(compile(sobel_file("// caf\xe9, as Latin-1")).log, "");
  EXPECT_EQ(compile(std::string("\xff\xfe\xe9\0\xac\x20", 6)).source, "é€\n");
}

TEST_F(KernelFile, MayHaveAnyName) {
  const std::string name = "-é \"x\" (1): error: {} %s.cu";
  const std::string path = save(name, sobel_file("int unused = 1;"));
  const Compilation result = compiler.compile(path);
  ASSERT_TRUE(result.kernel) << result.log;
  EXPECT_EQ(result.kernel->version.name, name);
  EXPECT_THAT(result.log, HasSubstr(path + ":7: warning"));
  EXPECT_TRUE(names_a_file("mine.cu"));
  EXPECT_FALSE(names_a_file("tuned"));
}

TEST_F(KernelFile, MayIncludeItsNeighboursAndTheUsualHeaders) {
  save("helper.cuh", "\xef\xbb\xbf__device__ std::uint8_t one() { return 1; }\r\n");
  const std::string includes =
      "#include <cuda_runtime.h>\n#include <cstdint>\n#include <stdio.h>\n#include <cuda_fp16.h>\n"
      "#include <cuda/std/cstdint>\n#include \"helper.cuh\"\n";
  const std::string path = save("a.cu", includes + sobel_file("job.magnitude(x, y) = one();"));
  EXPECT_EQ(compiler.compile(path).log, "");
  save("helper.cuh", "\n\nnonsense\n");
  EXPECT_THAT(compiler.compile(path).log, HasSubstr("helper.cuh:3: "));
}

TEST_F(KernelFile, ThatCannotBeReadIsNamed) {
  EXPECT_THAT(compiler.compile(folder).log, HasSubstr("not a file"));
  EXPECT_THAT([&] { compile_or_throw(folder + "/gone.cu", 90); },
              testing::ThrowsMessage<KernelError>(HasSubstr("gone.cu: error: cannot read")));
}

TEST_F(KernelFile, BecomesPtxForAGpuNewerThanNvrtc) {
  const Compilation result = Compiler(990).compile("mine.cu", sobel_file(""));
  ASSERT_TRUE(result.kernel) << result.log;
  EXPECT_THAT(result.kernel->file->code(),
              HasSubstr(".entry " + result.kernel->file->entries.at(0).symbol));
}

TEST_F(KernelFile, WithoutNvrtcTheCureIsNamed) {
  const char* const chosen = std::getenv("KERNELSCOPE_NVRTC");
  const std::string before = chosen != nullptr ? chosen : "";
  setenv("KERNELSCOPE_NVRTC", (folder + "/libnvrtc.so").c_str(), 1);
  EXPECT_THAT(compile(sobel_file("")).log, HasSubstr("install the CUDA Toolkit"));
  setenv("KERNELSCOPE_NVRTC", before.c_str(), 1);
}

TEST_F(KernelFile, EveryKindOfSaveIsNoticedAndTheLastGoodBuildStays) {
  const auto with_width = [](int width) {
    return sobel_file("", ".pixels_per_thread = {" + std::to_string(width) + ", 1}");
  };
  const std::string path = save("live.cu", with_width(1));
  std::mutex mutex;
  std::condition_variable changed;
  const Watcher watcher(path, 90, [&] {
    const std::scoped_lock lock(mutex);
    changed.notify_all();
  });
  // Waits until the watcher has compiled `source`, and gives the width that would run.
  const auto running_width_after = [&](const std::string& source) {
    std::unique_lock lock(mutex);
    const bool seen = changed.wait_for(lock, std::chrono::seconds(60), [&] {
      return watcher.state().latest && watcher.state().latest->source == source;
    });
    return seen ? pixels_a_thread(*watcher.state().last_good) : 0;
  };
  EXPECT_EQ(running_width_after(with_width(1)), 1);

  const auto time = fs::last_write_time(path);
  fs::last_write_time(save("live.cu", with_width(2)), time);
  EXPECT_EQ(running_width_after(with_width(2)), 2);

  fs::rename(save("live.cu.swap", with_width(3)), path);
  EXPECT_EQ(running_width_after(with_width(3)), 3);

  save("live.cu", sobel_file("typo;"));
  EXPECT_EQ(running_width_after(sobel_file("typo;")), 3);
  EXPECT_EQ(watcher.state().latest->diagnostics.at(0).line, 7);

  fs::remove(path);
  EXPECT_EQ(running_width_after(""), 3);
  fs::create_symlink(save("elsewhere.cu", with_width(4)), path);
  EXPECT_EQ(running_width_after(with_width(4)), 4);

  const std::string including =
      "#include \"width.cuh\"\n" + sobel_file("", ".pixels_per_thread = {width, 1}");
  save("width.cuh", "constexpr int width = 5;");
  save("live.cu", including);
  EXPECT_EQ(running_width_after(including), 5);
  save("width.cuh", "constexpr int width = 6;");
  std::unique_lock lock(mutex);
  EXPECT_TRUE(changed.wait_for(lock, std::chrono::seconds(60),
                               [&] { return pixels_a_thread(*watcher.state().last_good) == 6; }));
}

}  // namespace
}  // namespace kernelscope::user_kernel
