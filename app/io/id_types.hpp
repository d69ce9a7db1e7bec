// Recovers the type of a mask's ids.
#pragma once

#include <cstdint>

#include "kernelscope/image.hpp"

namespace kernelscope::io {

// Calls `visit` with a HostView of the ids' own type.
template <class Visit>
auto visit_ids(HostIdView ids, Visit visit) {
  const auto as = [&]<class Id>(Id /*type*/) {
    return visit(
        HostView<const Id>{static_cast<const Id*>(ids.data), ids.width, ids.height, ids.pitch});
  };
  if (ids.bytes_per_id == 1) return ids.is_signed ? as(std::int8_t{}) : as(std::uint8_t{});
  if (ids.bytes_per_id == 2) return ids.is_signed ? as(std::int16_t{}) : as(std::uint16_t{});
  return ids.is_signed ? as(std::int32_t{}) : as(std::uint32_t{});
}

}  // namespace kernelscope::io
