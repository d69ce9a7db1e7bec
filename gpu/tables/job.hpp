// What every version of an operation that gives a table is given.
#pragma once

#include "gpu/runtime/ids.hpp"
#include "gpu/runtime/rung.hpp"

namespace kernelscope::detail::tables {

struct Job {
  Integers ids;
  IdFilter is_object;
  u32 capacity;
  Box* boxes;   // room for `capacity`, in any order
  u32* count;   // the version writes it: anything above the capacity on overflow
  u32* images;  // beside each box; null where a call has only one
};

}  // namespace kernelscope::detail::tables
