// What every version of boxes is given.
#pragma once

#include "gpu/runtime/rung.hpp"

namespace kernelscope::detail::boxes {

// Which stored values, read as unsigned, get a box.
struct IdFilter {
  u32 largest;  // a signed type's negative values lie above it
  u32 background;
  bool has_background;

  KERNELSCOPE_HOST_DEVICE bool operator()(u32 id) const {
    return id <= largest && !(has_background && id == background);
  }
};

struct Job {
  Plane<const u8> ids;  // its width counts ids, not bytes
  int bytes_per_id;
  IdFilter is_object;
  u32 capacity;
  Box* boxes;  // room for `capacity`, in any order
  u32* count;  // the version writes it: anything above the capacity on overflow

  // Calls `visit` with the ids as a Plane of their own type.
  template <class Visitor>
  void with_typed_ids(Visitor visit) const {
    if (bytes_per_id == 1) {
      visit(ids);
    } else if (bytes_per_id == 2) {
      visit(ids_as<u16>());
    } else {
      visit(ids_as<u32>());
    }
  }

  template <class Id>
  [[nodiscard]] Plane<const Id> ids_as() const {
    return {reinterpret_cast<const Id*>(ids.data), ids.width, ids.height, ids.pitch};
  }
};

}  // namespace kernelscope::detail::boxes
