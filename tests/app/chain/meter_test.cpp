// The measuring service, and the figures that are worked out from its trials.
#include <algorithm>
#include <future>
#include <semaphore>

#include "app/measure/sam_calls.hpp"
#include "tests/app/chain/chain_in.hpp"
#include "tests/app/chain/compute_answer.hpp"

namespace kernelscope {
namespace {

class MeterIn : public InEitherMemory {
 protected:
  static Trial timed(Meter& meter, const Settings& settings, const TimingOptions& timing) {
    Trial trial{settings};
    meter.time({&trial, 1}, timing);
    return trial;
  }

  test::Pixels gray = test::patchwork({64, 64}, 2);
};
INSTANTIATE_IN_BOTH_MEMORIES(MeterIn);

TEST_P(MeterIn, WhatIsTimedAsFusedGivesTheAnswerOfAnyChain) {
  const test::Pixels colour = test::noise({320, 200}, 1, 3);
  Chain chain(stream.get());
  chain.load(as_rgb(colour));
  Stopwatch stopwatch(stream.get());
  const TimingOptions options;
  const StepOptions specks{"threshold", {{"--threshold", 190}, {"--connectivity", 4}}};
  std::vector chains{settings_for(Operation::canny), settings_for(Operation::boxes, specks),
                     settings_for(Operation::measure, specks)};
  for (std::uint32_t seed = 0; seed < 40; ++seed)
    chains.push_back(random_chain(seed, Kind::picture));
  for (Settings& settings : chains) {
    settings.memory = GetParam();
    if (settings.steps.front().operation() == Operation::color &&
        settings.last().operation() == Operation::measure) {
      // The library's chain would leave out the intensities, so its time would flatter.
      EXPECT_FALSE(can_fuse(settings, {chain.input()}));
      continue;
    }
    const Answer fused = fused_chain({chain, stopwatch, options}, settings)->answer();
    EXPECT_EQ(compare(fused, compute_answer(chain, by_reference(settings))).description, "");
  }
  EXPECT_GT(fused_chain({chain, stopwatch, options}, chains[1])->answer().findings.boxes.size(),
            1024U);
  EXPECT_TRUE(can_fuse(chains[0], {chain.input()}));
  EXPECT_FALSE(can_fuse(settings_for(Operation::sobel), {gray.view()}));
}

TEST_P(MeterIn, SamsCallsAreTimedAndCheckedLikeAStep) {
  test::Pixels mask = test::id_regions({64, 48}, 1, 1, 3);
  Chain chain(stream.get());
  Stopwatch stopwatch(stream.get());
  std::vector<std::size_t> bytes;
  for (const SamCall& call : sam_calls()) {
    Meter meter(chain);
    meter.load(mask.view());
    const TimingOptions options{.method = {.repeats = 2}, .workload = call.workload};
    Trial trial = timed(meter, settings_for(call.operation), options);
    meter.verify({&trial, 1}, options);
    EXPECT_TRUE(trial.measured && trial.check && !trial.check->any()) << call.name << trial.failure;
    bytes.push_back(call.workload({chain, stopwatch, options}, trial.settings)->bytes_moved() /
                    mask.size.pixels());
  }
  EXPECT_EQ(bytes, (std::vector<std::size_t>{9, 8, 1}));
}

TEST_P(MeterIn, OnlyAGpuVersionIsTimedWhileTheCoresAreBusy) {
  Chain chain(stream.get());
  Meter meter(chain);
  meter.load(gray.view());
  int asked = 0;
  const TimingOptions impatient{.method = plain_run, .cancelled = [&] { return ++asked > 20; }};
  {
    const BusyCores busy;
    EXPECT_EQ(timed(meter, settings_for(Operation::sobel), impatient).is_timed(),
              GetParam() == Memory::device);
  }
  EXPECT_TRUE(timed(meter, settings_for(Operation::sobel), {plain_run}).is_timed());
}

TEST_P(MeterIn, ATimingHasItsSamplesAndLeavesTheRightAnswer) {
  Chain chain(stream.get());
  Meter meter(chain);
  meter.load(gray.view());
  const Settings settings = settings_for(Operation::canny);
  const Answer& expected = *meter.expected(settings, {});
  const Trial trial =
      timed(meter, settings, {{.repeats = 5, .budget = Seconds(600), .with_kernels = true}});
  EXPECT_EQ(trial.measured.value().timing.samples, 5);
  EXPECT_EQ(trial.measured->kernels.size(), trial.version().stages.size());
  EXPECT_FALSE(compare(download_answer(chain), expected).any());
  EXPECT_FALSE(timed(meter, settings, {.cancelled = [] { return true; }}).is_timed());
}

TEST_P(MeterIn, ATablesCapacityFollowsItsRowsAndNotWhatCameBefore) {
  test::Pixels crowded = crowded_mask();
  test::Pixels few = test::id_regions(crowded.size, 1, 4, 10);
  const Settings settings = settings_for(Operation::boxes);
  const auto workspace_for = [&](std::uint32_t capacity) {
    return AnyOperator(Operation::boxes, few.size,
                       {.version = std::string(version_of(settings).name)}, capacity)
        .workspace_bytes();
  };
  ASSERT_LT(workspace_for(1024), workspace_for(32768));
  for (const Method& method : {plain_run, Method{.repeats = 2}}) {
    Chain chain(stream.get());
    Meter meter(chain);
    meter.load(crowded.view<std::uint32_t>());
    EXPECT_EQ(timed(meter, settings, {method}).workspace_bytes, workspace_for(32768));
    meter.load(few.view<std::uint32_t>());
    EXPECT_EQ(timed(meter, settings, {method}).workspace_bytes, workspace_for(1024));
  }
}

TEST_P(MeterIn, APlainRunThatOverflowedIsTimedAgainAndOneThatFittedIsNot) {
  test::Pixels crowded = crowded_mask();
  Chain chain(stream.get());
  Meter meter(chain);
  meter.load(crowded.view<std::uint32_t>());
  // It is asked once before every timed run.
  int questions = 0;
  const TimingOptions timing{.method = plain_run, .cancelled = [&] { return ++questions < 0; }};
  timed(meter, settings_for(Operation::boxes), timing);
  const int after_overflow = std::exchange(questions, 0);
  timed(meter, settings_for(Operation::boxes), timing);
  EXPECT_EQ(after_overflow, questions + 1);
}

TEST(Meter, APreviewOfACpuVersionsFirstRunHasNoTiming) {
  test::Pixels small = test::patchwork({64, 64}, 2);
  test::Pixels large = test::patchwork({90, 70}, 2);
  Chain chain;
  Meter meter(chain);
  const auto is_timed = [&](const char* version) {
    Trial trial{
        with_version(command_settings(Operation::sobel), find_version(Operation::sobel, version))};
    EXPECT_TRUE(meter.preview(trial, {}));
    return trial.measured.has_value();
  };
  meter.load(small.view());
  EXPECT_FALSE(is_timed("cpu"));
  EXPECT_TRUE(is_timed("cpu"));
  EXPECT_FALSE(is_timed("reference"));
  EXPECT_FALSE(is_timed("cpu"));
  meter.load(large.view());
  EXPECT_FALSE(is_timed("cpu"));
}

TEST_P(MeterIn, NothingElseIsTimedOrCheckedDuringAMeasurement) {
  const Settings settings = settings_for(Operation::sobel);
  Chain chain(stream.get());
  Meter meter(chain);
  meter.load(gray.view());
  ASSERT_TRUE(timed(meter, settings, {plain_run}).measured);

  std::binary_semaphore midway(0);
  std::binary_semaphore go_on(0);
  auto other = std::async(std::launch::async, [&] {
    Chain other_chain;
    Meter other_meter(other_chain);
    other_meter.load(gray.view());
    // The first question comes before its turn, and the second within it.
    return timed(other_meter, by_reference(settings),
                 {.method = plain_run, .cancelled = [&, asked = 0]() mutable {
                    if (++asked != 2) return false;
                    midway.release();
                    go_on.acquire();
                    return false;
                  }});
  });
  midway.acquire();
  Trial trial{settings};
  EXPECT_TRUE(meter.preview(trial, {}));
  int asked = 0;
  const TimingOptions impatient{.cancelled = [&] { return ++asked % 20 == 0; }};
  meter.time({&trial, 1}, impatient);
  meter.verify({&trial, 1}, impatient);
  EXPECT_FALSE(trial.is_timed() || trial.is_checked());
  go_on.release();
  EXPECT_TRUE(other.get().measured);
  EXPECT_TRUE(meter.preview(trial, {}) && trial.measured);
}

TEST(Meter, WithOtsuLabelsShapedKernelIsNotTheHistogramAndEachMovesItsOwnBytes) {
  SKIP_WITHOUT_GPU();
  test::Pixels gray = test::patchwork({640, 256}, 2);
  const OwnedStream stream = make_stream();
  Chain chain(stream.get());
  Meter meter(chain);
  meter.load(gray.view());
  std::vector<Trial> trials{
      {command_settings(Operation::label, {.given = {{"--threshold", no_number}}})},
      {command_settings(Operation::sobel)}};
  meter.time(trials, {{.repeats = 1, .with_kernels = true}});
  const std::vector<KernelReport>& kernels = trials[0].measured.value().kernels;
  EXPECT_EQ(shaped_kernel(kernels)->stage, "write");
  EXPECT_EQ(shaped_kernel(kernels)->grid.tile.width, 640);
  std::vector<int> bytes(kernels.size());
  std::ranges::transform(kernels, bytes.begin(),
                         [](const auto& each) { return each.grid.pixel_bytes; });
  EXPECT_EQ(bytes, (std::vector{1, 0, 1, 0, 4}));
  EXPECT_EQ(trials[1].measured.value().kernels.at(0).grid.pixel_bytes, 2);
  EXPECT_EQ(meter.floor(trials[0].settings, {{.repeats = 1}}).value().bytes, 5U * 640 * 256);

  meter.load(gray.view().crop(0, 0, {640, 64}));
  Trial small{trials[0].settings};
  meter.time({&small, 1}, {{.repeats = 1, .with_kernels = true}});
  EXPECT_EQ(shaped_kernel(small.measured.value().kernels)->stage, "whole image");
}

TEST(Figures, AKernelHasItsShareAndABandwidthOfItsOwnBytes) {
  std::vector<KernelReport> kernels{{.launches = 1, .total_us = 15},
                                    {.launches = 1, .total_us = 1},
                                    {.launches = 2, .total_us = 4}};
  kernels[0].grid.pixel_bytes = 3;
  kernels[2].grid.pixel_bytes = 1;
  kernels[2].grid.shaped = true;
  EXPECT_DOUBLE_EQ(share_of(kernels[0], kernels), 0.75);
  EXPECT_EQ(gigabytes_a_second(kernels[0], {2000, 1000}), 400);
  EXPECT_EQ(gigabytes_a_second(kernels[1], {2000, 1000}), std::nullopt);
  EXPECT_EQ(gigabytes_a_second(kernels[2], {2000, 1000}), 1000);
  EXPECT_EQ(shaped_kernel(kernels), &kernels[2]);
}

TEST(Figures, TheFloorCountsWhatMustBeReadAndWritten) {
  const test::Pixels colour({10, 10}, 3);
  test::Pixels gray({10, 10});
  test::Pixels ids({10, 10}, 2);
  EXPECT_EQ(floor_bytes(as_rgb(colour), {Values(Operation::gray)}), 400U);
  EXPECT_EQ(floor_bytes(gray.view(), {Values(Operation::canny)}), 200U);
  EXPECT_EQ(floor_bytes(gray.view(), {Values(Operation::label)}), 500U);
  EXPECT_EQ(floor_bytes(ids.view<std::uint16_t>(), {Values(Operation::boxes)}), 200U);
}

TEST(Sweep, AShapeIsTheFastestAloneOnlyWhenClearOfTheNoise) {
  const auto fastest = [](const std::vector<Timing>& timings) {
    std::vector<Trial> trials(1);
    for (const Timing& timing : timings) trials.push_back({{}, Measurement{timing}});
    std::vector<std::ptrdiff_t> places;
    for (const Trial* trial : fastest_of(trials)) places.push_back(trial - &trials[1]);
    return places;
  };
  using Places = std::vector<std::ptrdiff_t>;
  EXPECT_EQ(fastest({{22.9, 0.1}, {22.6, 0.1}, {22.5, 0.1}, {22.55, 0.1}}), (Places{2, 3, 1}));
  EXPECT_EQ(fastest({{30, 0.2}, {22.5, 0.2}, {23, 0.2}}), Places{1});
  EXPECT_EQ(fastest({{100, 0}, {100.9, 0}}), (Places{0, 1}));
  EXPECT_EQ(fastest({}), Places{});
}

TEST(Sweep, TriesOnlyAcceptedShapesAndThePreferredOne) {
  const BlockRule rule{.preferred = {32, 3}, .width_step = 32, .max_width = 32, .max_threads = 128};
  EXPECT_EQ(sweep_shapes(rule), (std::vector<BlockShape>{{32, 1}, {32, 2}, {32, 3}, {32, 4}}));
}

}  // namespace
}  // namespace kernelscope
