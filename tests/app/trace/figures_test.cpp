// From counters and addresses to what is shown.
#include "app/trace/figures.hpp"

#include <gmock/gmock.h>

#include <array>

#include "app/trace/warp.hpp"

namespace kernelscope::trace {
namespace {

SharedPlace at(const char* file, int line, SharedPlace caller = {}) {
  return std::make_shared<const assembly::Place>(assembly::Place{file, line, std::move(caller)});
}

Counters wasting(Count requests, Cause cause, Count each) {
  Counters counters{.requests = requests, .ideal = requests};
  counters.excess.at(static_cast<std::size_t>(cause)) = each * requests;
  return counters;
}

// A hundred warps, each a stretch of three instructions, with a load in a helper and a store.
Trace small_trace(const Counters& load, Site load_site = {Space::global, Access::load, 1}) {
  const SharedPlace in_helper = at("gpu/runtime/plane.hpp", 5, at("mine.cu", 20));
  load_site.places = {in_helper};
  KernelTrace kernel;
  kernel.probed = std::make_shared<const Probed>(
      Probed{.sites = {{.places = {in_helper, at("mine.cu", 21), at("mine.cu", 21)},
                        .kind = Site::Kind::stretch},
                       load_site,
                       {Space::global, Access::store, 1, {at("mine.cu", 21)}}}});
  kernel.counters = {{.requests = 100, .idle_lanes = 800}, load, {.requests = 100, .ideal = 100}};
  return {.image = {32, 100}, .kernels = {kernel}};
}

TEST(Figures, ALineHasWhatItCallsAndTheRowsAddUp) {
  const Trace trace = small_trace(wasting(100, Cause::column, 31));
  EXPECT_EQ(ptx_a_pixel(trace), 3);
  const std::map<int, LineFigures> own = figures_in(trace, "mine.cu");
  EXPECT_EQ(own.at(20).global.cost(), 3200U);
  EXPECT_TRUE(own.at(20).is_costly);
  EXPECT_FALSE(own.at(21).is_costly);
  EXPECT_EQ(own.at(21).executed.instructions, 200U);
  EXPECT_EQ(active_share(200, own.at(21).executed.idle_lanes), 0.75);
  EXPECT_EQ(figures_in(trace, "gpu/runtime/plane.hpp").at(5).global.cost(), 3200U);
  ASSERT_EQ(access_rows(trace).size(), 2U);
  EXPECT_EQ(access_rows(trace).front().line, (Line{"mine.cu", 20}));
}

TEST(Figures, SamplingIsToldOf) {
  Trace trace = small_trace({});
  EXPECT_THAT(caveats(trace), testing::IsEmpty());
  trace.kernels.front().stride = 7;
  EXPECT_THAT(caveats(trace), testing::ElementsAre("sampled: as few as 1 block in 7 was traced"));
}

TEST(Footprint, ColourPixelsAreThreeBytesAndTheRestOfASectorIsWasted) {
  alignas(128) static std::array<std::uint8_t, 256> rows{};
  Trace trace = small_trace({});
  trace.surfaces = {{Role::input, HostColorView{rows.data(), 40, 2, 128}}};
  Request request{.site = 1, .lanes = 0b111111};
  for (int lane = 0; lane < 6; ++lane)
    request.addresses.at(lane) = reinterpret_cast<Address>(&rows.at(128 + 27 + lane));
  const Footprint print = footprint(trace, trace.kernels.front(), {&request, 1});
  EXPECT_THAT(print.read, testing::ElementsAre(Stretch{1, 9, 11}));
  EXPECT_THAT(print.wasted, testing::ElementsAre(Stretch{1, 0, 9}, Stretch{1, 11, 64 / 3.0F}));
  EXPECT_EQ(print.sectors, 2U);
  EXPECT_EQ(print.used_bytes, 6U);
  EXPECT_EQ(role_of(trace, request), Role::input);
}

TEST(Heat, ALargeGridIsFoldedAndAnUnsampledCellRepeatsTheOneBefore) {
  const HeatCells folded(tile_grid({8192, 8192}, {32, 1}, {32, 1}));
  EXPECT_EQ(folded.count, (Size{256, 256}));
  EXPECT_EQ(folded.blocks, (Size{1, 32}));

  const std::vector<Costs> totals{{4}, {}, {10}};
  const Grid grid = tile_grid({96, 8}, {32, 8}, {32, 8});
  HeatMap map = heat_map(grid, std::array{BlockSpan{1, 3.5F, 2}});
  add_counts(map, grid, totals, 2);
  ASSERT_EQ(map.costs.size(), 3U);
  EXPECT_EQ(map.costs[1][0], 4);
  EXPECT_THAT(map.costs[2], testing::ElementsAre(10, 0, 0, 0, 2.5F));
}

}  // namespace
}  // namespace kernelscope::trace
