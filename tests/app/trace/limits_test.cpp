// From counts to a verdict, on real machine code with counts and rates that are made up, which
// needs no GPU.
#include <gmock/gmock.h>

#include "app/code/assembly/tools.hpp"
#include "app/measure/version_code.hpp"
#include "app/trace/limits/machine_code.hpp"
#include "app/trace/trace.hpp"
#include "tests/app/trace/bodies.hpp"

namespace kernelscope::trace {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr Count warps = 32'000;

// A GPU on which everything takes no time, so that a test slows only what it is about.
Rates quick_rates() {
  constexpr double quick = 1e12;
  Rates rates{.multiprocessors = 10, .l2_bytes = 1e6};
  for (double* rate : {&rates.cycles,
                       &rates.instructions,
                       &rates.integer,
                       &rates.multiply,
                       &rates.single,
                       &rates.special,
                       &rates.doubles,
                       &rates.wavefronts,
                       &rates.shuffles,
                       &rates.cache_lines,
                       &rates.constant_addresses,
                       &rates.l2_loads,
                       &rates.l2_stores,
                       &rates.l2_line_loads,
                       &rates.l2_line_stores,
                       &rates.dram_bytes,
                       &rates.shared_atomics,
                       &rates.spread_atomics,
                       &rates.same_atomics,
                       &rates.blocks})
    *rate = quick;
  return rates;
}

// A kernel of 100 µs in 4,000 blocks, in which every warp runs each stretch and access once.
class Judged : public testing::Test {
 protected:
  void build(const std::string& body) {
    const auto rung = bodies::build(compiler, body);
    const CodeUnit unit = units_of({.kernel = rung}, 90).front();
    const std::string& symbol = rung->file->entries.at(0).symbol;
    sass = parse_sass(assembly::disassemble(unit.cubin, {}, symbol),
                      assembly::parse_ptx(unit.ptx, unit.name_file))
               .at(0);
    kernel = {};
    kernel.probed = std::make_shared<const Probed>(
        instrument(unit.ptx, symbol, Probes::counts, unit.name_file));
    kernel.launch.grid = tile_grid(trace.image, {32, 8}, {32, 8});
    kernel.launches = 1;
    kernel.l1_bytes = 1000;
    kernel.report.total_us = 100;
    kernel.report.facts = {.resident_blocks = 8, .occupancy = 1};
    for (const Site& site : kernel.probed->sites) {
      const Count requests = site.kind == Site::Kind::slow_path ? 0 : warps;
      kernel.counters.push_back({.requests = requests, .ideal = requests, .warps = 0xff});
    }
  }

  Counters& counters_where(const std::function<bool(const Site&)>& test) {
    return kernel.counters.at(std::ranges::find_if(kernel.probed->sites, test) -
                              kernel.probed->sites.begin());
  }

  Counters& counters_of(Space space, Access access) {
    return counters_where([=](const Site& site) {
      return site.kind == Site::Kind::access && site.space == space && site.access == access;
    });
  }

  // For each warp. An empty name counts every instruction.
  [[nodiscard]] double executed(std::string_view name = {}) const {
    double count = 0;
    for (const Execution& each : executions_of(sass, *kernel.probed, kernel.counters))
      count += name.empty() || each.name() == name ? each.count : 0;
    return count / warps;
  }

  std::string verdict() {
    kernel.verdict = judge(trace, kernel, demands_of(kernel, sass, rates));
    trace.kernels = {kernel};
    return verdict_text(trace, kernel, "mine.cu");
  }

  user_kernel::Compiler compiler{90};
  assembly::Routine sass;
  KernelTrace kernel;
  Trace trace{.image = {1280, 800}, .time_us = 100, .floor_us = 10};
  Rates rates = quick_rates();
};

TEST_F(Judged, ALoopThatTheAssemblerUnrollsIsCountedOnce) {
  build(
      "float sum = x;\nfor (int i = 0; i < job.gray.width; ++i) sum = sum * sum + y; "
      "job.magnitude(x, y) = sum;");
  // The compiler has already put four turns into one stretch.
  counters_where([](const Site& site) {
    return site.is_stretch() && std::ranges::count(site.places, Line{"mine.cu", 8}, own_line) >= 6;
  }).requests = 1000 * warps;
  EXPECT_NEAR(executed("FFMA"), 4000, 40);
}

TEST_F(Judged, ADivisionsSlowPathCountsOnlyWhereItIsTaken) {
  build("job.magnitude(x, y) = job.gray(x, y) / float(y);");
  const double fast = executed();
  EXPECT_EQ(executed("CALL"), 0);
  counters_where([](const Site& site) { return site.kind == Site::Kind::slow_path; }).requests =
      warps / 2;
  EXPECT_EQ(executed("CALL"), 0.5);
  EXPECT_EQ(executed("RET"), 0.5);
  EXPECT_GT(executed(), fast + 8);
}

TEST_F(Judged, NamesTheLimitItsShareTheLineAndWhatToTry) {
  build(bodies::constant_table);
  counters_of(Space::constant, Access::load).excess[0] = 8 * warps;
  rates.constant_addresses = 9 * warps / 97.0;
  EXPECT_EQ(verdict(),
            "Bound by the constant cache, for 97% of the time. On line 8 a warp reads 9 different "
            "addresses, one after the other. Move the table to shared memory.");
  EXPECT_EQ(kernel.verdict.demands.size(), 12U);
  EXPECT_DOUBLE_EQ(kernel.verdict.demands.front().time_us, 97);
}

TEST_F(Judged, WasteThatCostsLittleTimeIsNotBlamedAndIdleLanesAreTold) {
  build(bodies::down_a_column);
  Counters& load = counters_of(Space::global, Access::load);
  load.excess.at(static_cast<int>(Cause::column)) = 31 * warps;
  load.traffic.cache_lines = 32 * warps;
  rates.cache_lines = 32 * warps / 20.0;
  rates.instructions = executed() * warps / 90;
  kernel.counters.front().idle_lanes = 22 * warps;
  EXPECT_THAT(
      verdict(),
      testing::AllOf(
          HasSubstr("Bound by instruction issue, for 90% of the time. It executes about " +
                    std::to_string(std::lround(executed())) +
                    " machine instructions a pixel, and 22 of a warp's 32 lanes are idle in them."),
          Not(HasSubstr("sectors"))));
  EXPECT_EQ(kernel.verdict.demands.at(1).limit, Limit::global);
  EXPECT_EQ(kernel.verdict.demands.at(1).line, Line{});

  rates.cache_lines = 32 * warps / 95.0;
  EXPECT_THAT(verdict(), HasSubstr("On line 8 each request touches 32 sectors where 1 would do, "
                                   "because lanes run down a column."));
}

TEST_F(Judged, TrafficFromAnIndexedArrayIsLocalAndNotDram) {
  build(bodies::indexed_array);
  kernel.report.facts.local_bytes = 64'000;
  rates.dram_bytes = 1;
  EXPECT_THAT(
      verdict(),
      HasSubstr(
          "Bound by local memory, for 100% of the time. Each thread keeps 64000 bytes there"));
}

TEST_F(Judged, OfTheL2CacheAndDramTheSlowerIsTheLimit) {
  build(bodies::along_a_row);
  Traffic& stored = counters_of(Space::global, Access::store).traffic;
  stored.l2_sectors = stored.cache_lines = stored.dram_bursts = warps;
  rates.l2_bytes = 0;
  rates.l2_stores = warps / 84.0;
  rates.dram_bytes = warps * dram_burst_bytes / 80.0;
  EXPECT_THAT(verdict(), HasSubstr("for 84% of the time. The L2 cache sets the pace."));
  rates.dram_bytes = warps * dram_burst_bytes / 88.0;
  EXPECT_THAT(verdict(), HasSubstr("Bound by DRAM's bandwidth, for 88% of the time."));
}

TEST_F(Judged, AtomicsThatShareAnAddressQueueUnlessTheCompilerJoinsThem) {
  const auto collide = [&](const char* body) {
    build(body);
    Counters& atomic = counters_of(Space::global, Access::atomic);
    atomic.collisions = 31 * warps;
    atomic.traffic.atomic_turns = kernel.busiest_atomics = 32 * warps;
    rates.same_atomics = 32 * warps / 96.0;
    return verdict();
  };
  EXPECT_THAT(
      collide("\natomicMax((int*)&job.magnitude(x / 32, y), x);"),
      HasSubstr("Bound by atomics, for 96% of the time. On line 8 31 of 32 lanes wait their turn"));
  EXPECT_THAT(collide("\natomicAdd((int*)job.magnitude.data, 1);"),
              HasSubstr("The most is atomics, with 3%."));
}

TEST_F(Judged, LoadsThatWaitForEachOtherAreLatencyAndTheOccupancysCapIsNamed) {
  const auto waits_us = [&](const char* body) {
    build(body);
    kernel.report.facts = {
        .resident_blocks = 1, .occupancy = 0.125, .limited_by = KernelFacts::Limit::shared_memory};
    for (Counters& counters : kernel.counters) counters.traffic.l2_requests = warps;
    rates.l2_wait_us = 0.1;
    return demands_of(kernel, sass, rates).at(static_cast<int>(Limit::latency)).time_us;
  };
  // Each of the 400 waves of blocks waits once, or twice.
  EXPECT_NEAR(waits_us("job.magnitude(x, y) = job.gray(x, y) + job.gray(y, x);"), 40, 0.01);
  EXPECT_NEAR(waits_us("\njob.magnitude(x, y) = job.gray(job.gray(x, y), y);"), 80, 0.01);
  EXPECT_EQ(
      verdict(),
      "Bound by latency, for 80% of the time. It has 12% occupancy, limited by shared memory. "
      "Waiting on line 8 takes 80% of the time. Use less shared memory in each block.");
}

TEST_F(Judged, BlocksATailTheFloorAndAMysteryAreEachSaidPlainly) {
  build(bodies::along_a_row);
  rates.blocks = 4000 / 12.0;
  EXPECT_EQ(verdict(),
            "Nothing that is counted explains its time. The most is starting blocks, with 12%. It "
            "has 100% occupancy.");
  EXPECT_EQ(kernel.verdict.limit_name(), "unknown");

  kernel.timeline.figures = {
      .length_us = 200, .tail_us = 150, .median_block_us = 2, .longest_block_us = 160};
  EXPECT_THAT(verdict(), HasSubstr("Bound by a tail of late blocks, for 75% of the time. The "
                                   "longest block takes 160 µs, and the median 2.00 µs."));

  kernel.timeline.figures.tail_us = 60;
  rates.blocks = 4000 / 35.0;
  EXPECT_THAT(verdict(), HasSubstr("Bound by starting blocks, for 35% of the time. A tail of late "
                                   "blocks takes another 30%."));

  kernel.timeline = {};
  rates.blocks = 4000 / 98.0;
  EXPECT_THAT(
      verdict(),
      HasSubstr(
          "Bound by starting blocks, for 98% of the time. It has 4,000 blocks of 256 threads"));
  const Trace earlier = trace;

  rates.blocks = 4000 / 12.0;
  trace.floor_us = 95;
  trace.launch_us = 25;
  EXPECT_EQ(
      verdict(),
      "Bound by DRAM's bandwidth, for 70% of the time. The launch itself takes another 25%. There "
      "is little left to gain: it takes 1.05 times as long as a plain copy of its bytes.");
  EXPECT_EQ(
      relief_text(earlier, "naive", trace),
      "It relieves the limit of naive: the time for starting blocks goes from 98.0 µs to 12.0 µs.");
  EXPECT_THAT(relief_text(earlier, "naive", earlier),
              testing::AllOf(HasSubstr("does not relieve"), HasSubstr("stays at")));
}

}  // namespace
}  // namespace kernelscope::trace
