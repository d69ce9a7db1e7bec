// Dealing the ids of a warp's patches out evenly to its lanes.
//
// Among small objects, one patch holds four ids while its neighbours hold one or none. If each lane
// summed its own, the warp would take as many turns as its busiest lane.
#pragma once

#include "gpu/tables/patch.cuh"

namespace kernelscope::detail::measure {

// The pixels of one id in the patch of the lane `owner`.
struct alignas(16) Piece {
  tables::PixelSet pixels;
  u32 id;
  int owner;
};

// In shared memory, one for each warp.
class PieceQueue {
 public:
  // The whole warp calls it, and then visit(piece, is_first_turn) until its patches are used up. A
  // lane with nothing to do gets a piece with no pixels.
  template <class Id, class Visit>
  __device__ void deal(const tables::Patch<Id>& patch, IdFilter is_object, Visit visit) {
    tables::PixelSet remaining = tables::foreground_of(patch, is_object);
    u32 taken = 0;
    u32 added = 0;
    while (true) {
      while (added - taken < warp_size && any_lane(remaining.any())) {
        const auto [id, pixels] = tables::take_id(patch, remaining);
        const bool adds = pixels.any() && is_object(id);
        const u32 lanes = lanes_where(adds);
        if (adds) pieces_[(added + __popc(lanes & low_bits(lane()))) % room] = {pixels, id, lane()};
        added += __popc(lanes);
      }
      if (added == taken) return;
      __syncwarp();
      Piece piece{{}, 0, lane()};
      if (taken + lane() < added) piece = pieces_[(taken + lane()) % room];
      __syncwarp();
      visit(piece, taken == 0);
      taken = min(taken + warp_size, added);
    }
  }

 private:
  static constexpr u32 room = 2 * warp_size;

  Piece pieces_[room];
};

}  // namespace kernelscope::detail::measure
