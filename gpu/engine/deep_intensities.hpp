// The intensities of a table's objects in an image of signed, 32-bit or real samples.
//
// Sums of floats depend on their order, so every version would give other bits. Instead a first
// pass finds each object's least and greatest value, and a second adds up where each value lies
// between the two, as a whole number of 32 bits. One object's values then cost no other any
// precision. All versions share these passes, which follow their own.
#pragma once

#include "gpu/runtime/call.hpp"
#include "gpu/runtime/ids.hpp"
#include "gpu/runtime/rung.hpp"

namespace kernelscope::detail {

struct DeepIntensities {
  // All zeros is empty.
  struct Tally {
    u64 inverted_least;  // these two as ordered_bits()
    u64 most;
    u64 count;
    u64 sum;
    u64 low_squares;  // the sums of each square's two halves
    u64 high_squares;
  };

  DeepIntensities() = default;
  explicit DeepIntensities(Arena& arena)
      : slots(arena.take<u32>(std::size_t{2} * arena.capacity)),
        tallies(arena.take<Tally>(arena.capacity)),
        results(arena.take<Intensity>(arena.capacity)) {}

  // Once the call's rows are all there. The stage is "intensities".
  void run(const Call& call, const Context& context) const;

  u32* slots = nullptr;  // a hash table of rows, counted from 1
  Tally* tallies = nullptr;
  Intensity* results = nullptr;  // beside each row
};

}  // namespace kernelscope::detail
