// Traces on a GPU, of kernels whose costs are known.
#include <gmock/gmock.h>

#include <algorithm>

#include "app/measure/meter.hpp"
#include "app/trace/figures.hpp"
#include "app/trace/warp.hpp"
#include "app/user_kernel/starter.hpp"
#include "kernelscope/device.hpp"
#include "tests/app/chain/operations_of.hpp"
#include "tests/app/trace/bodies.hpp"
#include "tests/support/content.hpp"
#include "tests/support/environment.hpp"

namespace kernelscope::trace {
namespace {

using testing::HasSubstr;

// Requests, cost, ideal and collisions.
using Tally = std::array<Count, 4>;

class Traced : public testing::Test {
 protected:
  static constexpr Count warps = 128 * 128 / warp_lanes;

  void SetUp() override {
    SKIP_WITHOUT_GPU();
    stream = make_stream();
    compiler.emplace(current_device().architecture);
    meter.emplace(chain.emplace(stream.get(), &runner));
    meter->load(gray.view());
  }

  Trial trace_of(const Settings& settings, std::optional<Pixel> pixel = {}) {
    Trial trial{settings};
    meter->trace(trial, pixel, {});
    meter->verify({&trial, 1}, {});
    if (!trial.trace) throw Error(trial.failure);
    return trial;
  }

  static Settings built_in(Operation operation, std::string_view name,
                           std::optional<BlockShape> block = {}) {
    Settings settings = with_version(command_settings(operation), find_version(operation, name));
    settings.last().block = block;
    return settings;
  }

  static Settings users(const SharedKernel& kernel) {
    Settings settings =
        command_settings(kernel->version.operation, {},
                         {.known = {{Values(kernel->version.operation), 0, {}, {}, kernel}}});
    return with_version(settings, kernel->version, kernel);
  }

  Trace of_body(const char* body, std::optional<Pixel> pixel = {}) {
    return *trace_of(users(bodies::build(*compiler, body)), pixel).trace;
  }

  static Counters sum_of(const Trace& trace, Space space, Access access) {
    Counters sum;
    for (const KernelTrace& kernel : trace.kernels) {
      for (std::size_t i = 0; const Site& site : kernel.probed->sites) {
        if (site.kind == Site::Kind::access && site.space == space && site.access == access)
          sum += kernel.counters.at(i);
        ++i;
      }
    }
    return sum;
  }

  static Tally tally(const Trace& trace, Space space, Access access) {
    const Counters sum = sum_of(trace, space, access);
    return {sum.requests, sum.cost(), sum.ideal, sum.collisions};
  }

  Trial with_shared_check(const SharedKernel& rung) {
    Trial trial{users(rung)};
    meter->verify({&trial, 1}, {});
    meter->check_shared(trial, {});
    if (!trial.shared_check) throw Error(trial.failure);
    return trial;
  }

  test::Pixels gray = test::patchwork({128, 128}, 2);
  OwnedStream stream;
  user_kernel::Runner runner{0};
  std::optional<user_kernel::Compiler> compiler;
  std::optional<Chain> chain;
  std::optional<Meter> meter;
};

TEST_F(Traced, GlobalLoadsCostTheSectorsThatTheyTouchAndSayWhy) {
  struct Case {
    const char* body;
    Count sectors;
    Cause cause;
  };
  for (const auto& [body, sectors, cause] : {Case{bodies::along_a_row, 1, {}},
                                             {bodies::down_a_column, 32, Cause::column},
                                             {bodies::every_fourth, 4, Cause::strided},
                                             {bodies::one_byte_on, 2, Cause::misaligned}}) {
    const Trace trace = of_body(body);
    EXPECT_EQ(tally(trace, Space::global, Access::load), (Tally{warps, sectors * warps, warps, 0}));
    EXPECT_EQ(tally(trace, Space::global, Access::store), (Tally{warps, warps, warps, 0}));
    EXPECT_EQ(sum_of(trace, Space::global, Access::load).excess.at(static_cast<int>(cause)),
              (sectors - 1) * warps);
  }
}

TEST_F(Traced, SharedLoadsCostTheirWavefronts) {
  EXPECT_EQ(tally(of_body(bodies::one_bank), Space::shared, Access::load),
            (Tally{warps, 32 * warps, warps, 0}));
  EXPECT_EQ(tally(of_body(bodies::padded), Space::shared, Access::load),
            (Tally{warps, warps, warps, 0}));
}

TEST_F(Traced, AtomicsCountTheLanesThatCollide) {
  EXPECT_EQ(tally(of_body(bodies::shared_atomic), Space::shared, Access::atomic),
            (Tally{warps, 8 * warps, warps, 28 * warps}));
  const Trace trace = of_body(bodies::global_atomic);
  EXPECT_EQ(tally(trace, Space::global, Access::atomic), (Tally{warps, warps, warps, 31 * warps}));
  EXPECT_EQ(sum_of(trace, Space::global, Access::atomic).traffic.atomic_turns, 32 * warps);
}

TEST_F(Traced, OnlyTheLanesThatTakePartCount) {
  const LineFigures sparse = figures_in(of_body(bodies::eight_lanes), "mine.cu").at(bodies::line);
  EXPECT_EQ(active_share(sparse.global.requests, sparse.global.idle_lanes), 0.25);
  EXPECT_EQ(tally(of_body(bodies::guarded_by_hand), Space::global, Access::load),
            (Tally{warps, warps, warps, 0}));
}

TEST_F(Traced, VectorsGenericAddressesAndCopiesAreCovered) {
  const Trace wide = of_body(bodies::vectors);
  EXPECT_EQ(tally(wide, Space::global, Access::load), (Tally{128, 512, 512, 0}));
  EXPECT_EQ(tally(wide, Space::global, Access::store), (Tally{128, 512, 512, 0}));
  const Trace generic = of_body(bodies::either_space);
  for (const Space space : {Space::global, Space::shared})
    EXPECT_EQ(tally(generic, space, Access::load), (Tally{warps / 2, warps / 2, warps / 2, 0}));
  if (current_device().architecture < 80) return;
  const Trace copied = of_body(bodies::copied_early);
  EXPECT_EQ(tally(copied, Space::global, Access::load), (Tally{warps, 4 * warps, 4 * warps, 0}));
  EXPECT_EQ(tally(copied, Space::shared, Access::store), (Tally{warps, 4 * warps, 4 * warps, 0}));
}

TEST_F(Traced, AStraightKernelExecutesEachInstructionOnceAPixel) {
  const auto kernel = bodies::build(*compiler, bodies::along_a_row);
  const int written = assembly_of({.kernel = kernel}, {}).routines.front().instructions();
  const Trace trace = *trace_of(users(kernel)).trace;
  EXPECT_EQ(ptx_a_pixel(trace), written);
  const HeatMap& heat = trace.kernels.front().heat;
  EXPECT_EQ(heat.cells.count, (Size{4, 16}));
  EXPECT_THAT(heat.costs,
              testing::Each(testing::ElementsAre(8 * written, 16, 0, 0, testing::Gt(0))));
}

TEST_F(Traced, APixelsWarpIsTheOneThatWroteIt) {
  const Trace trace = of_body(bodies::down_a_column, Pixel{70, 21});
  const KernelTrace& kernel = trace.kernels.front();
  EXPECT_EQ(describe_warp(trace, kernel), "warp 5 of block (2, 2) wrote pixel (70, 21)");
  ASSERT_EQ(kernel.requests.size(), 2U);
  const Footprint print = footprint(trace, kernel, kernel.requests);
  EXPECT_THAT(print.written, testing::ElementsAre(Stretch{21, 64, 96}));
  ASSERT_EQ(print.read.size(), 32U);
  EXPECT_EQ(print.read.front(), (Stretch{64, 21, 22}));
  EXPECT_EQ(print.sectors, 33U);
  EXPECT_EQ(print.used_bytes, 64U);
}

TEST_F(Traced, ANarrowBlockBreaksCoalescing) {
  const Trace narrow = *trace_of(built_in(Operation::sobel, "naive", BlockShape{4, 64})).trace;
  EXPECT_EQ(tally(narrow, Space::global, Access::store), (Tally{warps, 8 * warps, warps, 0}));
  EXPECT_EQ(sum_of(narrow, Space::global, Access::store).excess.at(static_cast<int>(Cause::rows)),
            7 * warps);
}

TEST_F(Traced, NaiveSobelAt4KHasTheFiguresOfNsightCompute) {
  test::Pixels large = test::patchwork({3840, 2160}, 2);
  meter->load(large.view());
  const Tally loads =
      tally(*trace_of(built_in(Operation::sobel, "naive")).trace, Space::global, Access::load);
  EXPECT_EQ(loads[0], 2'073'600U);
  EXPECT_EQ(loads[1], 3'615'840U);
}

TEST_F(Traced, TheTransposeShowsCoalescingAndThenBankConflicts) {
  const auto last = compiler->compile("mine.cu", user_kernel::operation_source("transpose")).kernel;
  const auto cost = [&](std::string_view rung, Space space, Access access) {
    return tally(*trace_of(users(find_rung(last, rung))).trace, space, access)[1] / warps;
  };
  EXPECT_EQ(cost("naive", Space::global, Access::load), 4U);
  EXPECT_EQ(cost("naive", Space::global, Access::store), 32U);
  EXPECT_EQ(cost("tiled", Space::global, Access::store), 4U);
  EXPECT_EQ(cost("tiled", Space::shared, Access::load), 32U);
  EXPECT_EQ(cost("padded", Space::shared, Access::load), 1U);
}

TEST_F(Traced, EveryVersionStaysRightAndFindsAWarp) {
  test::Pixels odd = test::patchwork({451, 93}, 2);
  meter->load(odd.view());
  for (const Operation operation : operations()) {
    std::vector<Settings> ladder;
    for (const Version* version : versions(operation)) {
      if (version->on_gpu()) ladder.push_back(built_in(operation, version->name));
    }
    if (user_kernel::has_starter(operation))
      ladder.push_back(
          users(compiler->compile("mine.cu", user_kernel::starter_source(operation)).kernel));
    for (const Settings& settings : ladder) {
      SCOPED_TRACE(testing::Message() << name_of(operation) << ' ' << version_of(settings).name);
      const Trial trial = trace_of(settings, Pixel{450, 92});
      EXPECT_EQ(trial.check.value().description, "");
      for (const KernelTrace& kernel : trial.trace->kernels) {
        EXPECT_EQ(kernel.verdict.failure, "");
        EXPECT_EQ(kernel.timeline.spans.size(), blocks_in(kernel.launch.grid));
      }
      EXPECT_FALSE(trial.trace->main_kernel().requests.empty());
    }
  }
}

TEST_F(Traced, LocalAndConstantAccessesCostTheirDistinctWords) {
  EXPECT_EQ(tally(of_body(bodies::constant_table), Space::constant, Access::load),
            (Tally{warps, 4 * warps, warps, 0}));
  // The 32 lanes' bytes lie in eight words.
  EXPECT_EQ(tally(of_body(bodies::indexed_array), Space::local, Access::load),
            (Tally{warps, 8 * warps, warps, 0}));
}

TEST_F(Traced, ALoadReachesDramUnlessACacheHasItsBytes) {
  const Traffic once = sum_of(of_body(bodies::vectors), Space::global, Access::load).traffic;
  EXPECT_EQ(once.l2_sectors, 128U * 128 / sector_bytes);
  EXPECT_EQ(once.dram_bursts, 128U * 128 / dram_burst_bytes);
  // Each block reads 32 sectors eight times. Warps that miss at one moment each count.
  const Traffic often = sum_of(of_body(bodies::down_a_column), Space::global, Access::load).traffic;
  EXPECT_EQ(often.cache_lines, 32 * warps);
  EXPECT_LT(often.dram_bursts, often.cache_lines / 4);
}

TEST_F(Traced, ARaceNeedsTwoThreadsAChangeAndNoBarrier) {
  const std::string start =
      "__shared__ volatile int words[256]; const int t = threadIdx.y * 32 + threadIdx.x;\n";
  for (const auto& [body, words] :
       {std::pair("words[t] = x;\njob.magnitude(x, y) = words[t ^ 32];",
                  "a race on shared memory between lines 8 and 9"),
        {"words[t] = x;\njob.magnitude(x, y) = words[t ^ 1];", "with no __syncwarp between them"},
        {"words[t] = x; __syncwarp();\njob.magnitude(x, y) = words[t ^ 32];",
         "with no __syncthreads between them"},
        {"words[0] = x;", "a race on shared memory on line 8"},
        {"words[t] = x; __syncwarp(); job.magnitude(x, y) = words[t ^ 1];", ""},
        {"words[t] = x; __syncthreads(); job.magnitude(x, y) = words[t ^ 32];", ""},
        {"words[0] = blockIdx.x; job.magnitude(x, y) = words[0];", ""},
        {"words[t] = 0; __syncthreads(); atomicAdd((int*)words + t % 3, 1);", ""},
        {"job.magnitude(x, y) = words[t];", "the output depends on what was left there"},
        {"job.magnitude(x, y) = words[t] * (x < 0 ? 1 : blockIdx.z);",
         "the output does not depend on it"}}) {
    const std::string said = with_shared_check(bodies::build(*compiler, start + body))
                                 .shared_check->description("mine.cu");
    EXPECT_THAT(said, HasSubstr(words)) << body;
    EXPECT_EQ(said.empty(), *words == 0) << body << '\n' << said;
  }
}

TEST_F(Traced, OurOwnStartersAndExamplesHaveNoRace) {
  std::vector<std::string_view> sources;
  for (const char* example : {"transpose", "histogram", "median"})
    sources.push_back(user_kernel::operation_source(example));
  for (const Operation operation : operations()) {
    if (user_kernel::has_starter(operation))
      sources.push_back(user_kernel::starter_source(operation));
  }
  test::Pixels odd = test::patchwork({451, 93}, 2);
  meter->load(odd.view());
  for (const std::string_view source : sources) {
    for (const SharedKernel& rung : rungs_of(compiler->compile("mine.cu", source).kernel)) {
      const Trial trial = with_shared_check(rung);
      EXPECT_EQ(trial.faults(), "") << source.substr(0, 60) << rung->version.name;
      EXPECT_THAT(trial.shared_check->caveats,
                  testing::Not(testing::Contains(HasSubstr("could not"))));
    }
  }
}

TEST_F(Traced, AWrongAnswerIsCaught) {
  EXPECT_TRUE(trace_of(users(bodies::build(*compiler, bodies::along_a_row))).check.value().any());
}

}  // namespace
}  // namespace kernelscope::trace
