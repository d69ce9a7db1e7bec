// What a segmenter such as SAM 2 does to a batch of masks, by its own rules.
//
// Each object is made like an Operator. Its version is one of label, clean or boxes, as noted.
// Masks have 8 bits, and are foreground where they are not 0.
#pragma once

#include <cstdint>
#include <memory>

#include "kernelscope/any_view.hpp"
#include "kernelscope/kernelscope.hpp"

namespace kernelscope {
namespace detail::sam {

struct State;

struct DeleteState {
  void operator()(State* state) const;
};

using OwnedState = std::unique_ptr<State, DeleteState>;

}  // namespace detail::sam

namespace sam {

// Label's 8-connected labels, and at each pixel its component's area. Both have 32 bits.
class Components {
 public:
  explicit Components(Size max_size, const Options& options = {});

  void operator()(const AnyView& masks, const AnyView& labels, const AnyView& areas,
                  Stream stream = nullptr);

 private:
  detail::sam::OwnedState state_;
};

// Copies real scores, with 0.1 in each 8-connected component of those at or below 0 that has at
// most `max_area` pixels. Its versions are clean's.
class FillHoles {
 public:
  explicit FillHoles(Size max_size, const Options& options = {});

  void operator()(const AnyView& scores, const AnyView& filled, std::uint32_t max_area,
                  Stream stream = nullptr);

 private:
  detail::sam::OwnedState state_;
};

// Four floats for each mask, in the masks' memory: x0, y0, x1 and y1, inclusive, or zeros for an
// empty one. Its versions are those of boxes.
class MasksToBoxes {
 public:
  explicit MasksToBoxes(Size max_size, const Options& options = {});

  void operator()(const AnyView& masks, float* boxes, Stream stream = nullptr);

 private:
  detail::sam::OwnedState state_;
};

}  // namespace sam
}  // namespace kernelscope
