// A call of an operation, from which its operation.cpp makes the Job that its versions take.
#pragma once

#include "gpu/runtime/plane.hpp"
#include "kernelscope/description.hpp"
#include "kernelscope/measure.hpp"

namespace kernelscope::detail {

// Room for a table's rows, in any order.
struct Rows {
  Box* boxes;
  Sums* sums;  // null unless the description has them
  u32 capacity;
  u32* count;   // the version writes it: anything above the capacity on overflow
  u32* images;  // of each row; null where a call has only one
};

// A call whose views have been checked: a batch for `tuned`, and one image for other versions.
struct Call {
  AnyView input;
  AnyView second;  // may be empty
  AnyView output;
  const Values& values;
  u32* figures = nullptr;  // the version writes them all, image after image
  Rows rows = {};
  const Values* partner = nullptr;  // of the step that is fused with this one
  // For each image, in the version's memory: takes the place of a deep threshold's offset, or of
  // its least level.
  const int* offsets = nullptr;

  // For a parameter that is whole, odd or a choice. A word that is no number reads as 0.
  [[nodiscard]] int integer(std::string_view name) const {
    return is_word(values[name]) ? 0 : static_cast<int>(values[name]);
  }
};

template <class Pixel>
Plane<Pixel> plane_of(const AnyView& view) {
  return {
      static_cast<Pixel*>(view.data),  view.size.width, view.size.height, view.pitch, view.count,
      view.count > 1 ? view.stride : 0};
}

// Scratch memory as a call takes it.
template <class Pixel>
AnyView view_of(Plane<Pixel> plane, Memory memory) {
  AnyView view(plane.size(), sample_of<Pixel>());
  view.data = plane.data;
  view.pitch = plane.pitch;
  view.memory = memory;
  view.count = plane.images;
  view.stride = plane.stride;
  return view;
}

}  // namespace kernelscope::detail
