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
#pragma unroll 1
    for (int slot = thread_rank(); slot < slots; slot += block_threads()) keys_[slot] = 0;
#pragma unroll 1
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
  // A thread widens each id's sums. The L2 cache takes one sector's atomics at a time, whichever
  // lanes they come from, so half a warp then votes for each id, a lane for each of its fields.
  template <class CornerOf>
  __device__ void flush(const SumsTable& image_table, CornerOf corner_of) {
    constexpr int lanes = warp_size / 2;
    __syncthreads();
    const u32 count = used_count_;
    for (u32 i = thread_rank(); i < count; i += block_threads()) {
      const Object object = Object::of_key(keys_[used_[i]]);
      widen(values_[used_[i]], corner_of(object.image));
      targets_[i] = image_table.ids.claim(object);
    }
    __syncthreads();
    const Route route = route_of(lane() % lanes);
#pragma unroll 4
    for (u32 i = thread_rank() / lanes; i < count; i += block_threads() / lanes) {
      const u32 target = targets_[i];
      const u32* const values = values_[used_[i]];
      const u32 low = values[route.low];
      const u64 total = u64{values[route.high]} << 32 | low;
      if (target == tables::no_slot) continue;
      auto* const sums = reinterpret_cast<u32*>(image_table.sums + target);
      u32* const to = (route.is_bound ? image_table.ids.bounds_at(target) : sums) + route.word;
      if (route.vote == Vote::greatest) atomicMax(to, low);
      if (route.vote == Vote::area) atomicAdd(to, low);
      if (route.vote == Vote::total && total != 0) atomicAdd(reinterpret_cast<u64*>(to), total);
    }
  }

 private:
  static constexpr int slots = 256;

  // A slot's words are the bounds, the near sums, the high halves of the five moments, and a zero.
  // They are an odd number, so that the slots start in different banks.
  static constexpr int first_sum = Bounds::fields;
  static constexpr int moments = NearSums::xy + 1;
  static constexpr int first_high = first_sum + NearSums::fields;
  static constexpr int zero = first_high + moments;
  static constexpr int fields = zero + 1;

  // Makes the moments count from the image's corner, and the squares' two parts a plain 64 bits.
  __device__ static void widen(u32* values, int2 corner) {
    u32* const near = values + first_sum;
    const auto store = [&](int field, u32& high, u64 total) {
      near[field] = static_cast<u32>(total);
      high = static_cast<u32>(total >> 32);
    };
    const Moments<u64> far = Moments<u32>{near[NearSums::x], near[NearSums::y], near[NearSums::xx],
                                          near[NearSums::yy], near[NearSums::xy]}
                                 .moved<u64>(values[Bounds::sides], corner.x, corner.y);
    const u64 totals[] = {far.x, far.y, far.xx, far.yy, far.xy};
    for (int i = 0; i < moments; ++i) store(i, values[first_high + i], totals[i]);
    store(NearSums::low_squares, near[NearSums::high_squares],
          near[NearSums::low_squares] +
              (u64{near[NearSums::high_squares]} << NearSums::low_square_bits));
  }

  enum class Vote : u8 { greatest, area, total };

  // From words of a slot to a word of the image's bounds or sums.
  struct Route {
    Vote vote;
    bool is_bound;
    int low;
    int high;
    int word;
  };

  // The bounds come first, then the two extremes, and then the nine totals.
  __device__ static Route route_of(int field) {
    if (field < Bounds::fields)
      return {field == Bounds::sides ? Vote::area : Vote::greatest, true, field, zero, field};
    if (const int extreme = field - Bounds::fields; extreme < 2) {
      return {Vote::greatest, false, first_sum + NearSums::totals + extreme, zero,
              2 * extremes_word + extreme};
    }
    const int total = field - Bounds::fields - 2;
    const int high = total < moments                  ? first_high + total
                     : total == NearSums::low_squares ? first_sum + NearSums::high_squares
                                                      : zero;
    return {Vote::total, false, first_sum + total, high,
            2 * (total < extremes_word ? total : total + 1)};
  }

  u64 keys_[slots];
  alignas(16) u32 values_[slots][fields];
  u32 targets_[slots];  // in the image's table
  u8 used_[slots];      // in the order in which they were claimed
  u32 used_count_;
};

}  // namespace kernelscope::detail::measure
