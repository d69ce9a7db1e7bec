// Running users' kernels, and surviving them.
#include <gmock/gmock.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "app/user_kernel/child.hpp"
#include "app/user_kernel/protocol.hpp"
#include "app/user_kernel/starter.hpp"
#include "kernelscope/device.hpp"
#include "tests/app/user_kernel/kernel_text.hpp"
#include "tests/support/content.hpp"
#include "tests/support/environment.hpp"

namespace kernelscope::user_kernel {
namespace {

using test::Pixels;
using testing::HasSubstr;
using testing::ThrowsMessage;
using namespace std::chrono_literals;

const Options reference{.version = "reference"};
constexpr std::array sizes{Size{1, 1}, Size{2, 67}, Size{451, 93}};

const Invocation sobel_call{Values(Operation::sobel)};

Invocation sobel_in(BlockShape block) { return {sobel_call.values, block}; }

std::vector<std::uint8_t> pixels_in(const AnyView& image) {
  return test::paint(image.size, [&](int x, int y) { return image.row(y)[x]; }).bytes;
}

class YourKernel : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_GPU(); }

  static std::shared_ptr<const Kernel> build(std::string_view text) {
    return compiled(text, current_device().architecture);
  }

  void expect_right_sobel(const Kernel& kernel, const Invocation& call = sobel_call) {
    Pixels expected(gray.size);
    Sobel(gray.size, reference)(gray.view(), expected.view());
    EXPECT_EQ(pixels_in(runner.run(kernel, gray.view(), call).pixels), expected.bytes);
  }

  void expect_failure_then_recovery(const std::string& body, const std::string& message) {
    const auto bad = build(sobel_file(body));
    EXPECT_THAT([&] { runner.run(*bad, gray.view(), sobel_call); },
                ThrowsMessage<KernelError>(HasSubstr(message)));
    expect_right_sobel(*build(starter_source(Operation::sobel)));
  }

  Runner runner{0, 2s};
  Pixels gray = test::patchwork({451, 93}, 1);
};

TEST_F(YourKernel, GrayStarterIsExact) {
  const auto kernel = build(starter_source(Operation::gray));
  for (const Channels channels : {Channels::gray, Channels::rgb, Channels::bgr, Channels::bgra}) {
    for (const GrayWeights weights : {GrayWeights::opencv, GrayWeights::fast}) {
      const Pixels pixels = test::noise(gray.size, 2, channel_count(channels));
      const HostColorView picture{pixels.bytes.data(), pixels.size.width, pixels.size.height,
                                  pixels.row_bytes(), channels};
      Gray(gray.size, reference)(picture, gray.view(), {weights});
      EXPECT_EQ(
          pixels_in(runner
                        .run(*kernel, picture,
                             {Values(Operation::gray).set("weights", static_cast<int>(weights))})
                        .pixels),
          gray.bytes);
    }
  }
}

TEST_F(YourKernel, BlurAndCannyStartersAreExact) {
  const auto blur = build(starter_source(Operation::blur));
  const auto canny = build(starter_source(Operation::canny));
  for (const Size size : sizes) {
    Pixels input = test::patchwork(size, 3);
    Pixels expected(size);
    for (const BlurParams params : {BlurParams{5, 0}, {9, 0.2}, {31, 6}}) {
      Blur(size, reference)(input.view(), expected.view(), params);
      EXPECT_EQ(
          pixels_in(
              runner
                  .run(
                      *blur, input.view(),
                      {Values(Operation::blur).set("size", params.size).set("sigma", params.sigma)})
                  .pixels),
          expected.bytes);
    }
    for (const CannyParams params : {CannyParams{50, 150, false}, {300, 20, true}}) {
      Canny(size, reference)(input.view(), expected.view(), params);
      const Invocation call{Values(Operation::canny)
                                .set("low", params.low)
                                .set("high", params.high)
                                .set("l2", params.l2),
                            {},
                            Method{.repeats = 2}};
      EXPECT_EQ(pixels_in(runner.run(*canny, input.view(), call).pixels), expected.bytes);
    }
  }
}

TEST_F(YourKernel, SobelStarterIsExactForAnyBlockAndHeight) {
  const auto kernel = build(starter_source(Operation::sobel));
  for (const BlockShape block : {BlockShape{1, 1}, {7, 3}, {32, 32}, {1024, 1}}) {
    expect_right_sobel(*kernel, sobel_in(block));
  }
  gray = test::noise({3, 70'001}, 4);
  expect_right_sobel(*kernel, sobel_in({8, 1}));
}

TEST_F(YourKernel, BoxesStarterIsExactForAnyIds) {
  const auto kernel = build(starter_source(Operation::boxes));
  const auto expect_right = [&](HostIdView ids, const BoxesParams& params) {
    Boxes boxes(ids.size(), 1 << 16, reference);
    boxes(ids, params);
    EXPECT_EQ(runner
                  .run(*kernel, ids,
                       {Values(Operation::boxes)
                            .set("background", params.background ? *params.background : no_number)})
                  .findings.boxes,
              boxes.download());
  };
  expect_right(test::id_regions(gray.size, 5, 1).view(), {});
  expect_right(test::id_regions(gray.size, 6, 2).view<std::int16_t>(), {.background = {}});
  expect_right(test::noise(gray.size, 7, 4).view<std::uint32_t>(), {});
  expect_right(test::paint(
                   {5, 1}, [](int x, int) { return x - 1; }, 4)
                   .view<std::uint32_t>(),
               {.background = 2});
  expect_right(Pixels(gray.size).view(), {});
}

TEST_F(YourKernel, IsTimedAndDescribedFromADeviceImage) {
  const auto kernel = build(
      sobel_file("extern __shared__ ks::u8 tile[]; tile[threadIdx.x] = 1;\n"
                 "for (int i = 4 * x; i < 4 * x + 4; ++i)\n"
                 "  if (job.gray.contains(i, y)) job.magnitude(i, y) = job.gray(i, y);",
                 ".pixels_per_thread = {4, 1}, .shared_bytes_per_pixel = 40, .shared_halo = 1"));
  AnyImage image(Allocation::device);
  image.copy_from(gray.view());
  const Outcome outcome =
      runner.run(*kernel, image.view(), {sobel_call.values, {}, Method{.repeats = 5}});
  EXPECT_EQ(pixels_in(outcome.pixels), gray.bytes);
  EXPECT_EQ(outcome.measured.timing.samples, 5);
  EXPECT_GT(outcome.measured.timing.median_us, 0);
  const KernelReport& report = outcome.measured.kernels.at(0);
  EXPECT_EQ(report.grid.tile, (Size{128, 8}));
  EXPECT_EQ(report.facts.shared_bytes, 130U * 10 * 40);
  EXPECT_GT(report.facts.registers, 0);
  EXPECT_EQ(report.facts.limited_by, KernelFacts::Limit::shared_memory);
  EXPECT_THAT([&] { runner.run(*kernel, gray.view(), sobel_in({1024, 1})); },
              ThrowsMessage<DoesNotFit>(HasSubstr("bytes of shared memory")));
}

TEST_F(YourKernel, SkippedPixelsDoNotKeepAnEarlierAnswer) {
  gray = Pixels(gray.size);
  expect_right_sobel(*build(starter_source(Operation::sobel)));
  const Outcome outcome = runner.run(*build(sobel_file("")), gray.view(), sobel_call);
  EXPECT_THAT(pixels_in(outcome.pixels), testing::Each(testing::Ne(0)));
}

TEST_F(YourKernel, AnIllegalAccessCostsAMessage) {
  expect_failure_then_recovery("job.magnitude.data[-(1LL << 40)] = 1;", "mine.cu: it crashed");
}

TEST_F(YourKernel, AnEndlessLoopCostsAMessage) {
  expect_failure_then_recovery("for (;;) *static_cast<volatile ks::u8*>(job.magnitude.data) = 1;",
                               "stopped after 2 s");
}

TEST_F(YourKernel, ABuildThatHungIsNotRunAgainUntilItIsForgotten) {
  const auto endless =
      build(sobel_file("for (;;) *static_cast<volatile ks::u8*>(job.magnitude.data) = 1;"));
  const auto run = [&] { runner.run(*endless, gray.view(), sobel_in({16, 4})); };
  EXPECT_THROW(runner.run(*endless, gray.view(), sobel_call), Crashed);
  // From here on, whatever reaches for the child is cancelled.
  runner.shut_down();
  EXPECT_THAT(run, ThrowsMessage<Crashed>(HasSubstr("stopped after 2 s")));
  runner.forget_crashes();
  EXPECT_THAT(run, ThrowsMessage<KernelError>(testing::Not(HasSubstr("stopped after"))));
}

TEST_F(YourKernel, ABuildThatWroteOutOfBoundsIsNotRunAgainInThatShape) {
  const auto bad = build(sobel_file("job.magnitude(0, -1) = 1;"));
  EXPECT_THROW(runner.run(*bad, gray.view(), sobel_call), Crashed);
  runner.shut_down();
  EXPECT_THAT([&] { runner.run(*bad, gray.view(), sobel_call); },
              ThrowsMessage<Crashed>(HasSubstr("above the first row")));
}

TEST_F(YourKernel, AWriteBelowTheImageIsReported) {
  expect_failure_then_recovery("job.magnitude(0, job.gray.height) = 1;", "below the last row");
}

TEST(KernelRunner, RefusesWhatABuiltInVersionWould) {
  const auto kernel = compiled(starter_source(Operation::blur), 90);
  Pixels gray({4, 4});
  Runner runner(0);
  EXPECT_THROW(runner.run(*kernel, gray.view(), sobel_call), ArgumentError);
  EXPECT_THAT(
      [&] { runner.run(*kernel, gray.view(), {Values(Operation::blur), BlockShape{64, 64}}); },
      ThrowsMessage<ArgumentError>(HasSubstr("1 to 1024 threads")));
}

TEST(KernelRunner, ReportsADeviceThatIsNotThere) {
  const auto kernel = compiled(sobel_file(""), 90);
  Pixels gray({4, 4});
  Runner runner(99);
  runner.warm_up();
  EXPECT_THAT([&] { runner.run(*kernel, gray.view(), sobel_call); },
              ThrowsMessage<KernelError>(HasSubstr("no GPU")));
}

// Half a request leaves the child waiting, much as a kernel that hangs does.
void ask_half(Child& child, const std::function<void()>& meanwhile) {
  child.ask(
      [&](const Channel& to) {
        to.send(Task::compile);
        meanwhile();
      },
      [](const Channel&) {});
}

TEST(KernelChild, IsReplacedAfterItsTimeRunsOut) {
  Child child("too slow");
  const auto ring_the_alarm = [] {
    pid_t process = 0;
    std::ifstream("/proc/thread-self/children") >> process;
    if (process > 0) kill(process, SIGALRM);
  };
  if (!std::ifstream("/proc/thread-self/children")) GTEST_SKIP() << "/proc lists no children";
  for (int round = 0; round < 2; ++round) {
    EXPECT_THAT([&] { ask_half(child, ring_the_alarm); },
                ThrowsMessage<KernelError>(HasSubstr("too slow")));
    EXPECT_FALSE(child.is_running());
  }
}

TEST(KernelChild, ShuttingDownEndsTheWaitAndLaterRequests) {
  Child child("too slow");
  std::jthread other;
  EXPECT_THROW(ask_half(child, [&] { other = std::jthread([&] { child.shut_down(); }); }),
               KernelError);
  EXPECT_THAT([&] { ask_half(child, [] {}); }, ThrowsMessage<KernelError>(HasSubstr("cancelled")));
}

}  // namespace
}  // namespace kernelscope::user_kernel
