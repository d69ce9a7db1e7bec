// Files in format 2 on the GPU, through the Meter that the window and the commands use.
#include <gmock/gmock.h>

#include <algorithm>

#include "app/measure/meter.hpp"
#include "app/user_kernel/starter.hpp"
#include "kernelscope/device.hpp"
#include "tests/app/chain/operations_of.hpp"
#include "tests/app/user_kernel/kernel_text.hpp"
#include "tests/support/content.hpp"
#include "tests/support/environment.hpp"

namespace kernelscope {
namespace {

using testing::HasSubstr;
using user_kernel::operation_file;
using user_kernel::operation_source;
using Assignments = std::vector<std::string>;

constexpr std::array sizes{Size{1, 1}, Size{2, 67}, Size{451, 93}};

class YourOperation : public testing::Test {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_GPU();
    stream = make_stream();
    meter.emplace(chain.emplace(stream.get(), &runner));
    load(test::patchwork({451, 93}, 1));
  }

  void load(test::Pixels pixels) {
    gray = std::move(pixels);
    meter->load(gray.view());
  }

  static SharedKernel build(std::string_view source) {
    return user_kernel::compiled(source, current_device().architecture);
  }

  // The file's own rungs.
  static std::vector<Trial> ladder(const SharedKernel& kernel, const Assignments& values = {}) {
    Settings settings = chain_for(kernel->version.operation, kernel);
    for (const std::string& value : values) assign(settings.last().values, value);
    std::vector<Trial> trials;
    for (const SharedKernel& rung : rungs_of(kernel)) {
      trials.push_back({with_version(settings, rung->version, rung)});
    }
    return trials;
  }

  void expect_agreement(std::vector<Trial> trials) {
    meter->verify(trials, {});
    for (const Trial& trial : trials) {
      EXPECT_EQ(trial.check ? trial.check->description : trial.failure, "")
          << trial.version().name << as_options(trial.settings).value_or("") << " on "
          << gray.size.width;
    }
  }

  // The first rung gives `right`, and the others agree at every block shape.
  void expect_answer(const std::vector<Trial>& trials, Size size,
                     const std::function<double(int x, int y)>& right) {
    const AnyView answer = meter->expected(trials.front().settings, {})->pixels.view();
    ASSERT_EQ(answer.size, size);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        ASSERT_EQ(channel_at(answer, x, y), right(x, y)) << x << ", " << y;
      }
    }
    for (const Trial& rung : trials) expect_agreement(sweep_of(rung.settings));
  }

  // A first rung that fills an array of 32 with 1, and a second that runs `body`.
  static std::vector<Trial> against_ones(const std::string& body, const std::string& type = "int",
                                         const std::string& tolerance = "") {
    return ladder(build(operation_file(
        "using T = " + type +
            "; __device__ int runs; __global__ void ones(T* out) { out[threadIdx.x] = 1; }" +
            "__global__ void mine(T* out, int* scratch) { const int i = threadIdx.x; " + body +
            " }",
        "op.gray_input(); auto out = op.array_output<T>(32" + tolerance +
            R"(); op.rung("ones"); op.launch<ones>({.block = {32}}, out);)"
            R"(op.rung("mine"); op.launch<mine>({.block = {32}}, out, op.scratch<int>(32));)")));
  }

  [[nodiscard]] int pixel(int x, int y) const {
    return gray.bytes[std::clamp(y, 0, gray.size.height - 1) * gray.size.width +
                      std::clamp(x, 0, gray.size.width - 1)];
  }

  test::Pixels gray{{1, 1}};
  OwnedStream stream;
  user_kernel::Runner runner{0};
  std::optional<Chain> chain;
  std::optional<Meter> meter;
};

TEST_F(YourOperation, TheStarterAndTheExamplesGiveTheirKnownAnswers) {
  const auto brighten = ladder(build(operation_source()), {"add=100"});
  const auto transpose = ladder(build(operation_source("transpose")));
  const auto histogram = ladder(build(operation_source("histogram")), {"bins=50"});
  const auto median = ladder(build(operation_source("median")), {"size=5"});
  for (const Size size : sizes) {
    load(test::noise(size, 2));
    expect_answer(brighten, size, [&](int x, int y) { return std::min(255, pixel(x, y) + 100); });
    expect_answer(transpose, {size.height, size.width}, [&](int x, int y) { return pixel(y, x); });
    expect_answer(histogram, {50, 1}, [&](int bin, int /*y*/) {
      return std::ranges::count_if(gray.bytes, [&](int level) { return level * 50 / 256 == bin; });
    });
    expect_answer(median, size, [&](int x, int y) {
      std::array<int, 25> window{};
      for (int i = 0; i < 25; ++i) window.at(i) = pixel(x + i % 5 - 2, y + i / 5 - 2);
      std::ranges::sort(window);
      return window[12];
    });
  }
}

TEST_F(YourOperation, EachStarterInFormat2EqualsItsReference) {
  const std::vector<std::pair<Operation, std::vector<Assignments>>> cases{
      {Operation::threshold,
       {{}, {"level=otsu", "invert=1"}, {"adaptive=255"}, {"adaptive=3", "offset=-4"}}},
      {Operation::morph,
       {{}, {"action=erode", "size=31", "shape=disc"}, {"action=dilate"}, {"action=close"}}},
      {Operation::label, {{}, {"connectivity=4"}}},
      {Operation::clean,
       {{"holes=all"},
        {"holes=3", "specks=5", "connectivity=4"},
        {"keep_largest=1"},
        {"clear_border=1", "keep_largest=1"}}}};
  for (const auto& [operation, variants] : cases) {
    const SharedKernel kernel = build(user_kernel::starter_source(operation));
    for (const Size size : sizes) {
      for (const test::Pixels& pixels : {test::noise(size, 3), test::patchwork(size, 4)}) {
        load(pixels);
        for (const Assignments& values : variants) expect_agreement(ladder(kernel, values));
      }
    }
  }
}

TEST_F(YourOperation, RepeatsUntilItsFlagStaysClear) {
  const auto trials = ladder(build(operation_file(
      "__global__ void count(int* out, unsigned* again, int pass) { *out += pass; *again = pass < "
      "4; }",
      R"(op.gray_input(); auto out = op.array_output<int>(1); op.rung("a"); op.zero(out);)"
      "op.repeat_until_clear([&](auto again, auto pass) {"
      "  op.launch<count>({.block = {1}}, out, again, pass); });")));
  expect_answer(trials, {1, 1}, [](int /*x*/, int /*y*/) { return 1 + 2 + 3 + 4; });
}

TEST_F(YourOperation, EachKernelOfARungIsTimedAndDescribed) {
  auto trials = ladder(build(user_kernel::starter_source(Operation::label)));
  meter->time(trials, {.method = {.repeats = 3, .with_kernels = true}, .checks_timed = true});
  ASSERT_TRUE(trials[0].measured) << trials[0].failure;
  EXPECT_EQ(trials[0].check.value().description, "");
  std::vector<std::string_view> stages;
  for (const KernelReport& kernel : trials[0].measured->kernels) {
    stages.emplace_back(kernel.stage);
    EXPECT_GT(kernel.total_us, 0);
    EXPECT_EQ(kernel.facts.registers,
              trials[0].settings.last().user_kernel->file->entries.at(stages.size() - 1).registers);
  }
  EXPECT_EQ(stages, trials[0].version().stages);
}

TEST_F(YourOperation, ARungThatSkipsItsWorkOnLaterRunsIsWrong) {
  auto counting = against_ones("if (atomicAdd(&runs, 1) < 32) out[i] = 1;");
  meter->time(counting, {.method = {.repeats = 3}, .checks_timed = true});
  EXPECT_FALSE(counting[0].is_wrong());
  EXPECT_THAT(counting[1].check.value().description, HasSubstr("32 items differ"));

  // One that looks for its last answer finds none, and so does its work every time.
  auto looking = against_ones("out[i] = out[i] == 1 || scratch[i] == 1 ? 2 : 1; scratch[i] = 1;");
  meter->time(looking, {.method = {.repeats = 3}, .checks_timed = true});
  EXPECT_EQ(looking[1].check.value().description, "");
}

TEST_F(YourOperation, FloatsPassWithinTheirToleranceButNotUnwritten) {
  auto trials =
      against_ones("if (i > 0) out[i] = i == 1 ? 1.6F : 1.4F;", "float", ", {.absolute = 0.5}");
  meter->verify(trials, {});
  EXPECT_THAT(trials[1].check.value().description, HasSubstr("2 items differ, first at index 0"));
}

TEST_F(YourOperation, AWritePastItsScratchFailsOnlyThatRung) {
  auto trials = against_ones("out[i] = 1; scratch[i + 1] = 0;");
  std::ranges::reverse(trials);
  meter->verify(trials, {});
  EXPECT_THAT(trials[0].failure, HasSubstr("mine: it wrote past the end of the buffer of line 5"));
  EXPECT_EQ(trials[1].check.value().description, "");
}

TEST_F(YourOperation, ASweepTriesEveryShapeAfterOneHasFaulted) {
  const auto trials = ladder(build(operation_file(
      "__global__ void ones(int* out) { out[0] = 1; }"
      "__global__ void mine(int* out) { out[0] = 1; if (blockDim.y == 2) out[1] = 1; }",
      R"(op.gray_input(); auto out = op.array_output<int>(1);)"
      R"(op.rung("ones"); op.launch<ones>({}, out);)"
      R"(op.rung("mine", "", {512, 2}); op.launch<mine>({}, out);)")));
  std::vector<Trial> shapes = sweep_of(trials[1].settings);
  meter->sweep(shapes, {.method = {.repeats = 1}, .checks_timed = true});
  ASSERT_EQ(shapes.size(), 35U);
  for (const Trial& shape : shapes) {
    EXPECT_EQ(shape.measured.has_value(), shape.block().height != 2) << shape.failure;
  }
}

TEST_F(YourOperation, ATableOutgrowsTheCountThatALabelRungReports) {
  std::string source(user_kernel::starter_source(Operation::label));
  const std::string_view counting = "*count = above;";
  source.replace(source.find(counting), counting.size(), "*count = 3;");
  load(test::dots({200, 100}));
  Settings settings = command_settings(Operation::boxes, {.source = "threshold"});
  settings[Operation::label].choose(build(source));
  chain->run(settings);
  EXPECT_EQ(chain->findings().boxes.size(), 5000U);
}

}  // namespace
}  // namespace kernelscope
