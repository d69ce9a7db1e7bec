// What every version of clean is given for ids.
#pragma once

#include "gpu/clean/job.hpp"
#include "gpu/runtime/ids.hpp"

namespace kernelscope::detail::clean {

// Finds the regions of one id, and to fill holes those of the background too.
struct IdPass {
  static constexpr u32 no_object = ~0U;  // what a hole touches, until it meets one
  static constexpr u32 several = ~0U - 1;

  Integers from;
  Integers to;  // it may be the same
  IdFilter is_object;
  u32 background;
  CleanParams params;
  bool fills;

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE IdPass image(u32 index) const {
    return {from.image(index), to.image(index), is_object, background, params, fills};
  }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool are_alike(u32 a, u32 b) const {
    return a == b || (!is_object(a) && !is_object(b));
  }

  // The background has the other connectivity.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool has_diagonals(u32 id) const {
    return (params.connectivity == 8) == is_object(id);
  }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool is_on_border(int x, int y) const {
    return x == 0 || y == 0 || x == from.plane.width - 1 || y == from.plane.height - 1;
  }

  KERNELSCOPE_HOST_DEVICE void write(int x, int y, u32 id) const {
    void* const row = const_cast<u8*>(to.plane.row(y));
    if (to.bytes == 1) static_cast<u8*>(row)[x] = static_cast<u8>(id);
    if (to.bytes == 2) static_cast<u16*>(row)[x] = static_cast<u16>(id);
    if (to.bytes == 4) static_cast<u32*>(row)[x] = id;
  }
};

struct IdJob {
  static IdJob of(const Call& call);

  Integers ids;
  Integers cleaned;
  IdFilter is_object;
  u32 background;
  CleanParams params;

  template <class RunPass>
  void each_pass(RunPass run_pass) const {
    const bool fills = params.holes > 0;
    if (fills) run_pass(IdPass{ids, cleaned, is_object, background, params, true});
    if (!fills || params.specks > 0 || params.clear_border || params.keep_largest)
      run_pass(IdPass{fills ? cleaned : ids, cleaned, is_object, background, params, false});
  }
};

// In cpu_ids.cpp.
void clean_ids_on_cpu(const IdJob& job, const Context& context);

}  // namespace kernelscope::detail::clean
