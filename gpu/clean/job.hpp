// What every version of clean is given.
#pragma once

#include "gpu/runtime/rung.hpp"
#include "kernelscope/clean.hpp"
#include "kernelscope/description.hpp"

namespace kernelscope::detail::clean {

// What becomes of a component that touches the image's border.
enum class AtBorder : u8 { by_area, kept, dropped };

// Which components are kept. A hole is filled by dropping it from the background.
struct Sieve {
  static Sieve of_holes(const CleanParams& params) { return {params.holes, AtBorder::kept, false}; }
  static Sieve of_objects(const CleanParams& params) {
    return {params.specks, params.clear_border ? AtBorder::dropped : AtBorder::by_area,
            params.keep_largest};
  }

  // Otherwise any part of a component's area decides as the whole would.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool needs_areas() const {
    return only_largest || (most_dropped > 0 && most_dropped < CleanParams::all);
  }

  u32 most_dropped;  // pixels
  AtBorder at_border;
  bool only_largest;
};

// Finds the components of the objects or of the background, and keeps some.
struct Pass : Sieve {
  Plane<const u8> from;
  Plane<u8> to;
  bool of_background;
  bool diagonals;

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool takes(int x, int y) const {
    return from.contains(x, y) && (from(x, y) == 0) == of_background;
  }

  // Whether the pixel is on the border, and that matters.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool decides(int x, int y) const {
    return at_border != AtBorder::by_area &&
           (x == 0 || y == 0 || x == from.width - 1 || y == from.height - 1);
  }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u8 pixel(bool is_kept) const {
    return is_kept != of_background ? 255 : 0;
  }
};

// The greatest is the largest component's, and of equals that of the first in raster order.
KERNELSCOPE_HOST_DEVICE inline u64 rank_of(u32 area, u32 raster_place) {
  return u64{area} << 32 | ~raster_place;
}

CleanParams params_of(const Values& values);

struct Job {
  static Job of(const Call& call);

  Plane<const u8> mask;
  Plane<u8> cleaned;
  CleanParams params;

  // `between` has room for the mask with its holes filled.
  template <class RunPass>
  void each_pass(Plane<u8> between, RunPass run_pass) const {
    const bool diagonals = params.connectivity == 8;
    const bool fills = params.holes > 0;
    const bool removes = params.specks > 0 || params.clear_border || params.keep_largest;
    if (fills)
      run_pass(Pass{Sieve::of_holes(params), mask, removes ? between : cleaned, true, !diagonals});
    if (removes || !fills)
      run_pass(Pass{Sieve::of_objects(params), fills ? between : mask, cleaned, false, diagonals});
  }
};

}  // namespace kernelscope::detail::clean
