// Every version gives the reference's bits. A test keeps one object for all its cases, so each
// also shows that a call leaves nothing behind.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <bit>
#include <future>
#include <map>
#include <memory>
#include <set>

#include "gpu/runtime/plane.hpp"
#include "kernelscope/device.hpp"
#include "tests/gpu/suite.hpp"

namespace kernelscope::test {
namespace {

// Each case on aligned views, and on a pair of placements that changes from case to case.
void check_all(const Version& version, const Cases& cases, int rounds = 1) {
  Rig rig(version, cases);
  std::uint32_t turn = 0;
  const auto any_placement = [&] { return placements[scramble(++turn, 0, 0) % placements.size()]; };
  for (int round = 0; round < rounds; ++round) {
    for (const Case& each : cases) {
      ASSERT_TRUE(rig.check(each));
      ASSERT_TRUE(rig.check(each, {any_placement(), any_placement()}));
    }
  }
}

// The most pixels across and down that a block of this shape owns in any of the kernels.
Size largest_tile(const Version& version, const Variant& variant, BlockShape block) {
  const Cases probe{typical_case(version.operation,
                                 version.synchronises ? Size{64, 64} : past_one_block, variant)};
  Rig rig(version, probe);
  KernelLog log;
  rig.any().set_block(block);
  rig.any().observe(&log);
  EXPECT_TRUE(rig.check(probe.front()));
  Size tile{block.width, block.height};
  for (const KernelReport& launch : log.kernels()) {
    if (launch.grid.threads.x != static_cast<unsigned>(block.width)) continue;
    tile = {std::max(tile.width, launch.grid.tile.width),
            std::max(tile.height, launch.grid.tile.height)};
  }
  return tile;
}

struct ShapeTrial {
  BlockShape block;
  const Case* on;
};

// Each accepted shape with an image of more than one block each way. Similar shapes share one,
// and the variants take turns.
class ShapePlan {
 public:
  explicit ShapePlan(const Version& version) {
    std::vector<Variant> choices = main_variants(version);
    // Sparse foreground makes short chains, and so few launches.
    if (version.synchronises && version.operation == Operation::label) {
      choices = {{{{"threshold", 225}}}, {{{"threshold", 225}, {"connectivity", 4}}}};
    }
    const BlockShape usual = version.blocks.preferred;
    const Size tile = largest_tile(version, choices.front(), usual);
    const auto span = [](int threads, int tile_length, int usual_threads) {
      const auto each = std::min(detail::divide_up(tile_length, usual_threads), 32);
      return static_cast<int>(std::bit_ceil(static_cast<unsigned>(threads))) * each;
    };
    const std::vector<BlockShape> shapes = version.blocks.accepted();
    const std::size_t choices_each = shapes.size() < 200 ? choices.size() : 1;
    for (const BlockShape block : shapes) {
      Size size{span(block.width, tile.width, usual.width) + 37,
                span(block.height, tile.height, usual.height) + 11};
      if (std::ranges::count(version.stages, "whole image") > 0) {
        size.height = std::max<int>(size.height, past_one_block.pixels() / size.width);
      }
      max_size = {std::max(max_size.width, size.width), std::max(max_size.height, size.height)};
      for (std::size_t i = 0; i < choices_each; ++i) {
        const std::size_t choice = trials.size() % choices.size();
        auto& known = cases_[{size.width, size.height, choice}];
        if (!known) {
          known = std::make_unique<Case>(typical_case(version.operation, size, choices[choice]));
        }
        trials.push_back({block, known.get()});
      }
    }
  }

  std::vector<ShapeTrial> trials;
  Size max_size;

 private:
  std::map<std::tuple<int, int, std::size_t>, std::unique_ptr<Case>> cases_;
};

// Runs work(0), work(1) and so on, each on its own thread.
template <class Work>
testing::AssertionResult on_threads(int threads, Work work) {
  std::vector<std::future<testing::AssertionResult>> results;
  results.reserve(threads);
  for (int i = 0; i < threads; ++i) results.push_back(std::async(std::launch::async, work, i));
  for (auto& pending : results) {
    if (auto result = pending.get(); !result) return result;
  }
  return testing::AssertionSuccess();
}

TEST_P(FastVersion, MatchesOnEachSideOfEveryTileAndVector) {
  check_all(version(), size_cases(operation()));
}

TEST_P(FastVersion, MatchesWithEveryParameter) {
  check_all(version(), parameter_cases(operation()));
}

TEST_P(FastVersion, MatchesOnHardContent) { check_all(version(), hard_cases(version())); }

TEST_P(FastVersion, MatchesOnLargeImagesEveryTime) {
  const bool may_race = version().on_gpu() && !version().synchronises;
  check_all(version(), large_cases(version()), may_race ? 4 : 1);
}

TEST_P(EveryVersion, MatchesWhereverTheViewsLie) {
  for (const Variant& variant : main_variants(version())) {
    const Cases cases{typical_case(operation(), {544, 9}, variant),
                      typical_case(operation(), {83, 19}, variant)};
    Rig rig(version(), cases);
    for (const Case& each : cases) {
      for (const Placement input : placements) {
        for (const Placement output : placements) ASSERT_TRUE(rig.check(each, {input, output}));
      }
    }
  }
}

// This is the one to run under compute-sanitizer.
TEST_P(EveryVersion, RunsEveryStageInsideExactAllocations) {
  const Cases& cases = sanitizer_cases(operation());
  Rig rig(version(), cases);
  KernelLog log;
  rig.any().observe(&log);
  for (const Case& each : cases) {
    ASSERT_TRUE(rig.check(each, {.exact = true}));
    ASSERT_TRUE(rig.check(each, {odd_crop, {.offset = 3, .aligned_rows = false}, true}));
  }
  std::set<std::string_view> launched;
  for (const KernelReport& launch : log.kernels()) launched.insert(launch.stage);
  EXPECT_EQ(launched, std::set(version().stages.begin(), version().stages.end()));
}

TEST_P(GpuVersion, MatchesWithEveryBlockShape) {
  const ShapePlan plan(version());
  ASSERT_FALSE(plan.trials.empty());
  // Waiting for the GPU takes most of the time, so several threads do it.
  const int threads = plan.trials.size() < 200 ? 1 : 6;
  EXPECT_TRUE(on_threads(threads, [&](int thread) {
    Rig rig(version(), plan.max_size, 512);
    for (std::size_t i = thread; i < plan.trials.size(); i += threads) {
      rig.any().set_block(plan.trials[i].block);
      const Layout layout = scramble(i, 0, 0) % 3 == 0 ? Layout{odd_crop, tight} : Layout{};
      if (auto result = rig.check(*plan.trials[i].on, layout); !result) return result;
    }
    return testing::AssertionSuccess();
  }));
}

TEST_P(GpuVersion, MatchesOnAnImageTallerThan65535Blocks) {
  const BlockShape flattest = std::ranges::min(version().blocks.accepted(), {}, [](auto block) {
    return std::pair(block.height, std::abs(block.width - 32));
  });
  const int tile_height = largest_tile(version(), usual_variant(), flattest).height;
  const Size size{tile_height > 16 ? 1 : 3, 65537 * tile_height + 1};
  if (size.height > describe(operation()).most_side) GTEST_SKIP() << "it takes no image so tall";
  const Cases tall{typical_case(operation(), size, usual_variant())};
  Rig rig(version(), tall);
  rig.any().set_block(flattest);
  EXPECT_TRUE(rig.check(tall.front(), {tight, tight}));
}

TEST_P(FastVersion, MatchesOnTwoThreadsWithDifferentParameters) {
  std::vector<Variant> choices = main_variants(version());
  if (operation() == Operation::blur)
    choices = {{{{"size", 7}, {"sigma", 0.8}}}, {{{"size", 7}, {"sigma", 3}}}};
  const Cases cases{typical_case(operation(), {611, 197}, choices.front(), 1),
                    typical_case(operation(), {640, 180}, choices.back(), 2)};
  const int rounds = version().on_gpu() && !version().synchronises ? 100 : 10;
  EXPECT_TRUE(on_threads(2, [&](int thread) {
    Rig rig(version(), cases);
    for (int round = 0; round < rounds; ++round) {
      if (auto result = rig.check(cases[thread]); !result) return result;
    }
    return testing::AssertionSuccess();
  }));
}

TEST_P(CapturableVersion, ReplaysFromAGraphOnNewPixels) {
  for (const Variant& variant : main_variants(version())) {
    const Cases cases{typical_case(operation(), {611, 97}, variant, 1),
                      typical_case(operation(), {611, 97}, variant, 2)};
    Rig rig(version(), cases);
    rig.load(cases.front());

    // In this mode an allocation or a synchronisation fails the capture.
    cudaGraph_t graph = nullptr;
    check_cuda(cudaStreamBeginCapture(rig.stream(), cudaStreamCaptureModeGlobal), "capturing");
    EXPECT_NO_THROW(rig.enqueue());
    check_cuda(cudaStreamEndCapture(rig.stream(), &graph), "ending the capture");
    const std::shared_ptr<CUgraph_st> graph_owner(graph, cudaGraphDestroy);
    cudaGraphExec_t replay = nullptr;
    check_cuda(cudaGraphInstantiate(&replay, graph), "instantiating the graph");
    const std::shared_ptr<CUgraphExec_st> replay_owner(replay, cudaGraphExecDestroy);

    for (int round = 0; round < 5; ++round) {
      rig.load(cases[round % 2]);
      check_cuda(cudaGraphLaunch(replay, rig.stream()), "launching the graph");
      ASSERT_TRUE(rig.verify()) << "in replay " << round;
    }
    ASSERT_TRUE(rig.check(cases.back())) << "in a plain call after the replays";
  }
}

TEST_P(CapturableVersion, MatchesAfterCallsQueuedBackToBack) {
  const Cases cases{typical_case(operation(), {1100, 300}, usual_variant())};
  Rig rig(version(), cases);
  rig.load(cases.front());
  for (int call = 0; call < 20; ++call) rig.enqueue();
  EXPECT_TRUE(rig.verify());
}

}  // namespace
}  // namespace kernelscope::test
