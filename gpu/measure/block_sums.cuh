// A block's own table from id to sums, in shared memory.
#pragma once

#include "gpu/measure/near_sums.cuh"
#include "gpu/tables/block_table.cuh"

namespace kernelscope::detail::measure {

// The whole block calls clear() and flush().
class BlockSums {
 public:
  __device__ void clear() {
    if (thread_rank() == 0) used_count_ = 0;
    for (int slot = thread_rank(); slot < slots; slot += block_threads()) keys_[slot] = 0;
    for (int i = thread_rank(); i < slots * fields / 4; i += block_threads()) {
      reinterpret_cast<uint4*>(values_)[i] = {};
    }
    __syncthreads();
  }

  // An id that finds no slot soon votes in the image's table instead.
  __device__ void vote(Object object, const NearSums& part, int2 corner,
                       const SumsTable& image_table) {
    const auto add = [&](u32 slot, bool is_new) {
      if (is_new) {
        image_table.expect(object);
        used_[atomicAdd(&used_count_, 1)] = slot;
      }
      tables::BoundsTable<tables::Layout::array_of_structures>{values_[slot], 1}.stretch(
          0, part.bounds);
#pragma unroll
      for (int i = 0; i < NearSums::fields; ++i) {
        u32* const sum = &values_[slot][Bounds::fields + i];
        i < NearSums::totals ? atomicAdd(sum, part.at[i]) : atomicMax(sum, part.at[i]);
      }
    };
    if (!tables::claim_slot<6>(keys_, object, add)) part.vote(object, corner, image_table);
  }

  // corner_of(image) is where the coordinates of that image's sums count from.
  //
  // The L2 cache takes one sector's atomics at a time, whichever lanes they come from. So half a
  // warp votes for each id, a lane for each of its fields, which is half as many requests.
  template <class CornerOf>
  __device__ void flush(const SumsTable& image_table, CornerOf corner_of) {
    constexpr int lanes = warp_size / 2;
    __syncthreads();
    const u32 count = used_count_;
    for (u32 i = thread_rank(); i < count; i += block_threads()) {
      targets_[i] = image_table.ids.claim(Object::of_key(keys_[used_[i]]));
    }
    __syncthreads();
    for (u32 i = thread_rank() / lanes; i < count; i += block_threads() / lanes) {
      if (targets_[i] == tables::no_slot) continue;
      const int2 corner = corner_of(Object::of_key(keys_[used_[i]]).image);
      vote_field(values_[used_[i]], lane() % lanes, corner, image_table, targets_[i]);
    }
  }

 private:
  static constexpr int slots = 256;
  // An odd number, so that the slots start in different banks.
  static constexpr int fields = Bounds::fields + NearSums::fields;

  // Those of the bounds come first, then the two extremes, and then the nine totals.
  __device__ static void vote_field(const u32* values, int field, int2 corner,
                                    const SumsTable& table, u32 target) {
    constexpr int extremes = Bounds::fields;
    constexpr int totals = extremes + 2;
    const u32* const near = values + Bounds::fields;
    const u32 area = values[Bounds::sides];
    Sums& whole = table.sums[target];
    if (field < totals) {
      const bool is_bound = field < extremes;
      const u32 value = is_bound ? values[field] : near[NearSums::totals + field - extremes];
      u32* const to =
          is_bound ? table.ids.bounds_at(target) + field : &whole.min + (field - extremes);
      field == Bounds::sides ? atomicAdd(to, value) : atomicMax(to, value);
      return;
    }
    const int total = field - totals;
    const auto moved = Moments<u32>{near[NearSums::x], near[NearSums::y], 0, 0, 0}.moved<u64>(
        area, corner.x, corner.y);
    const u64 value = total == NearSums::x    ? moved.x
                      : total == NearSums::y  ? moved.y
                      : total == NearSums::xx ? near[total] + moved.xx
                      : total == NearSums::yy ? near[total] + moved.yy
                      : total == NearSums::xy ? near[total] + moved.xy
                      : total == NearSums::low_squares
                          ? near[total] + (u64{near[total + 1]} << NearSums::low_square_bits)
                          : near[total];
    atomicAdd(reinterpret_cast<u64*>(&whole) + (total < extremes_word ? total : total + 1), value);
  }

  u64 keys_[slots];
  alignas(16) u32 values_[slots][fields];
  u32 targets_[slots];  // in the image's table
  u8 used_[slots];      // in the order in which they were claimed
  u32 used_count_;
};

}  // namespace kernelscope::detail::measure
