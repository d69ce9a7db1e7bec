// The bounds of some pixels, and tables of them that atomics can stretch.
#pragma once

#include "gpu/device/kernel.cuh"

namespace kernelscope::detail::tables {

// The near corner is stored inverted. Every side then grows by a maximum, and all zeros is empty.
struct Bounds {
  static constexpr int sides = 4;
  static constexpr int fields = sides + 1;

  u32 values[fields];

  __device__ static Bounds of(u32 x0, u32 y0, u32 x1, u32 y1, u32 area) {
    return {{~x0, ~y0, x1, y1, area}};
  }
  __device__ static Bounds of_pixel(int x, int y) { return of(x, y, x, y, 1); }

  [[nodiscard]] __device__ u32 area() const { return values[sides]; }
  [[nodiscard]] __device__ Box box(u32 id) const {
    return {id,
            static_cast<int>(~values[0]),
            static_cast<int>(~values[1]),
            static_cast<int>(values[2]),
            static_cast<int>(values[3]),
            area()};
  }
};

// `sectors` pads each structure to one 32-byte cache sector, and is for global memory only.
enum class Layout : u8 { array_of_structures, structure_of_arrays, sectors };

// How many a slot may get. Where they are few, to look before each costs more than it saves.
enum class Votes : u8 { few, many };

// In global or shared memory.
template <Layout layout>
struct BoundsTable {
  static constexpr int words_per_slot = layout == Layout::sectors ? 8 : Bounds::fields;

  u32* values;
  u32 slots;

  [[nodiscard]] __device__ u32& field(std::size_t slot, std::size_t index) const {
    return layout == Layout::structure_of_arrays ? values[index * slots + slot]
                                                 : values[slot * words_per_slot + index];
  }

  // Returns false only if the slot had an earlier vote.
  __device__ bool stretch(u32 slot, const Bounds& bounds, Votes votes = Votes::many) const {
    bool may_be_first = true;
    if constexpr (layout == Layout::sectors) {
      // One load shows which sides can still grow. A stale one only costs a needless atomic.
      const uint4 seen =
          votes == Votes::few ? uint4{} : reinterpret_cast<const uint4&>(field(slot, 0));
      may_be_first = seen.x == 0;
      const u32 sides[] = {seen.x, seen.y, seen.z, seen.w};
      for (int i = 0; i < Bounds::sides; ++i) {
        if (bounds.values[i] > sides[i]) atomicMax(&field(slot, i), bounds.values[i]);
      }
    } else {
      for (int i = 0; i < Bounds::sides; ++i) atomicMax(&field(slot, i), bounds.values[i]);
    }
    atomicAdd(&field(slot, Bounds::sides), bounds.area());
    return may_be_first;
  }

  [[nodiscard]] __device__ Bounds read(u32 slot) const {
    if constexpr (layout == Layout::sectors) {
      const uint4 sides = reinterpret_cast<const uint4&>(field(slot, 0));
      return {{sides.x, sides.y, sides.z, sides.w, field(slot, Bounds::sides)}};
    } else {
      Bounds bounds;
      for (int i = 0; i < Bounds::fields; ++i) bounds.values[i] = field(slot, i);
      return bounds;
    }
  }

  __device__ void clear(u32 slot) const {
    if constexpr (layout == Layout::sectors) {
      reinterpret_cast<uint4&>(field(slot, 0)) = {};
      field(slot, Bounds::sides) = 0;
    } else {
      for (int i = 0; i < Bounds::fields; ++i) field(slot, i) = 0;
    }
  }
};

// The bounds of all the lanes in `group`, in each of them. Only those lanes call it.
__device__ inline Bounds merge_lanes(u32 group, const Bounds& own) {
  Bounds merged{};
  for (int i = 0; i < Bounds::sides; ++i) merged.values[i] = lanes_max(group, own.values[i]);
  merged.values[Bounds::sides] = lanes_sum(group, own.area());
  return merged;
}

}  // namespace kernelscope::detail::tables
