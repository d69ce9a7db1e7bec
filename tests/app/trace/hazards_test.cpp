// Races and unwritten bytes in logs that are made up, which needs no GPU.
#include <gmock/gmock.h>

#include <random>

#include "app/trace/races/shared_check.hpp"

namespace kernelscope::trace {
namespace {

using Events = std::vector<SharedEvent>;

// Its site is its deed.
SharedEvent by(int thread, Deed deed, std::uint32_t address = 0, std::uint8_t value = 0,
               std::uint8_t bytes = 1) {
  return {
      {value}, 0,    address, static_cast<std::uint32_t>(deed), static_cast<std::uint16_t>(thread),
      deed,    bytes};
}

SharedEvent meeting(Deed deed, int warp, std::uint32_t lanes = ~0U) {
  return by(warp * warp_lanes, deed, lanes, 0, 0);
}

bool has(const Events& log, Hazard::Kind kind) {
  return std::ranges::count(find_hazards(log), kind, &Hazard::kind) > 0;
}
bool races(const Events& log) { return has(log, Hazard::Kind::race); }

TEST(Hazards, AWriteAndAReadRaceInEitherOrderUnlessABarrierPartsThem) {
  using enum Deed;
  EXPECT_TRUE(races({by(0, store), by(40, load)}));
  EXPECT_TRUE(races({by(40, load), by(0, store)}));
  EXPECT_TRUE(races({by(0, store, 0, 1, 4), by(1, load, 3)}));
  EXPECT_FALSE(races({by(0, store, 0), by(1, store, 1, 9), by(0, load, 0)}));
  EXPECT_FALSE(
      races({by(0, store), meeting(block_barrier, 0), meeting(block_barrier, 1), by(40, load)}));
  // A thread that has left never comes to the barrier.
  EXPECT_FALSE(races({by(0, store), meeting(block_barrier, 1), by(40, load)}));
  // Warp 0 has only arrived, and warp 1 has not.
  EXPECT_TRUE(races({by(0, store), meeting(block_barrier, 0), by(40, load)}));
  Events in_two_blocks{by(0, store), by(40, store, 0, 1)};
  in_two_blocks.back().block = 1;
  EXPECT_FALSE(races(in_two_blocks));
}

TEST(Hazards, AWarpsBarrierOrdersOnlyItsLanes) {
  using enum Deed;
  EXPECT_FALSE(races({by(0, store), meeting(warp_barrier, 0), by(1, load)}));
  EXPECT_TRUE(races({meeting(warp_barrier, 0), by(0, store), by(1, load)}));
  EXPECT_TRUE(
      races({by(0, store), meeting(warp_barrier, 0), meeting(warp_barrier, 1), by(40, load)}));
  EXPECT_TRUE(races({by(0, store), meeting(warp_barrier, 0, 0b011), by(2, load)}));
  EXPECT_FALSE(races({by(0, store), meeting(warp_barrier, 0, 0b011),
                      meeting(warp_barrier, 0, 0b110), by(2, load)}));
  EXPECT_TRUE(races({by(0, store), meeting(warp_barrier, 0, 0b110), meeting(warp_barrier, 0, 0b011),
                     by(2, load)}));
}

TEST(Hazards, AtomicsAndStoresOfOneValueAreNoRace) {
  using enum Deed;
  EXPECT_FALSE(races({by(0, atomic), by(40, atomic), by(80, watch)}));
  EXPECT_TRUE(races({by(0, atomic), by(40, load)}));
  EXPECT_TRUE(races({by(0, store), by(40, atomic)}));
  EXPECT_FALSE(races(
      {by(0, store, 0, 7), by(0, load), by(40, store, 0, 7), by(80, store, 0, 7), by(0, load)}));
  EXPECT_TRUE(races({by(0, store, 0, 7), by(40, store, 0, 7), by(80, load)}));
  EXPECT_TRUE(races({by(0, store, 0, 7), by(40, store, 0, 8)}));
  EXPECT_TRUE(races({by(0, copy), by(40, copy)}));
}

TEST(Hazards, AReadIsOfAnUnwrittenByteUnlessAWriteOnlyCameLate) {
  using enum Deed;
  const auto reads_unwritten = [](const Events& log) { return has(log, Hazard::Kind::unwritten); };
  EXPECT_TRUE(reads_unwritten({by(0, store, 0), by(0, load, 0, 0, 2)}));
  EXPECT_TRUE(reads_unwritten({by(0, atomic), by(40, atomic)}));
  EXPECT_TRUE(reads_unwritten({by(0, load), by(0, store)}));
  EXPECT_FALSE(reads_unwritten({by(0, store), by(0, load)}));
  EXPECT_FALSE(reads_unwritten({by(40, load), by(0, store)}));
}

TEST(Hazards, AgreeWithComparingEveryPairOnRandomLogs) {
  std::mt19937 random(27);
  for (int trial = 0; trial < 3000; ++trial) {
    Events log;
    bool expected = false;
    for (std::size_t since = 0; log.size() < 14;) {
      if (random() % 3 == 0) {
        log.insert(log.end(), {meeting(Deed::block_barrier, 0), meeting(Deed::block_barrier, 1)});
        since = log.size();
        continue;
      }
      // No two stores have one value.
      const SharedEvent now = by(static_cast<int>(random() % 4 * 16),
                                 static_cast<Deed>(random() % 3), random() % 3, log.size());
      expected |=
          std::ranges::any_of(std::span(log).subspan(since), [&](const SharedEvent& earlier) {
            return earlier.address == now.address && earlier.thread != now.thread &&
                   (earlier.deed != now.deed || now.deed == Deed::store);
          });
      log.push_back(now);
    }
    ASSERT_EQ(races(log), expected) << "trial " << trial;
  }
}

TEST(SharedCheck, NamesTheLinesAndTwoThreadsAndSaysThatItWasSampled) {
  Probed probed;
  for (const int line : {23, 21})
    probed.sites.push_back(
        {.places = {std::make_shared<const assembly::Place>(assembly::Place{"mine.cu", line})}});
  Events log{by(33, Deed::load), by(2, Deed::store)};
  for (SharedEvent& event : log) event.block = 5;
  const Launch launch{"tiled", nullptr, tile_grid({64, 64}, {16, 16}, {16, 16})};
  SharedCheck check;
  check.add({launch, {16, 4}, find_hazards(log)}, probed);
  EXPECT_TRUE(check.fails());
  EXPECT_EQ(check.description("mine.cu"),
            "a race on shared memory between lines 21 and 23: in block (1, 1), thread (2, 0) "
            "writes what thread (1, 2) reads, with no __syncthreads between them");
  EXPECT_THAT(check.caveats,
              testing::ElementsAre("tiled was checked for races in a sample: 4 of 16 blocks"));

  check = {};
  check.add({launch, {16, 16}, find_hazards({log.data(), 1})}, probed);
  EXPECT_FALSE(check.fails());
  EXPECT_THAT(check.caveats, testing::IsEmpty());
  EXPECT_EQ(check.description("mine.cu"),
            "line 23 reads shared memory that nothing wrote: in block (1, 1), thread (1, 2) reads "
            "it; the output does not depend on it");
}

}  // namespace
}  // namespace kernelscope::trace
