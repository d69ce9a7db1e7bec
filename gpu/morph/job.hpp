// What every version of morph is given.
#pragma once

#include "gpu/runtime/rung.hpp"
#include "kernelscope/morph.hpp"

namespace kernelscope::detail::morph {

constexpr int max_radius = 15;

// Its rows are symmetric, and none is wider than one nearer the middle. So a pixel outside the
// image, which takes no part, may stand for the nearest one inside: that is in the element too.
struct Element {
  int radius;
  int reach[max_radius + 1];  // to each side, in the rows 0 to `radius` from the middle
};

// One erosion or dilation.
template <class Pixel>
struct Pass {
  Plane<const Pixel> from;
  Plane<Pixel> to;
  Element element;
  bool dilates;

  [[nodiscard]] std::string_view stage() const { return dilates ? "dilate" : "erode"; }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE Pixel extreme(Pixel a, Pixel b) const {
    return (a > b) == dilates ? a : b;
  }
};

// The image between the two passes of an opening or a closing.
template <class Pixel>
struct Between {
  explicit Between(Arena& arena) : image(arena.take_plane<Pixel>()) {}

  Plane<Pixel> image;
};

template <class Pixel>
struct JobOf {
  static JobOf of(const Call& call);

  Plane<const Pixel> gray;
  Plane<Pixel> morphed;
  Element element;
  MorphAction action;

  [[nodiscard]] bool dilates_first() const {
    return action == MorphAction::dilate || action == MorphAction::close;
  }
  [[nodiscard]] bool has_one_pass() const {
    return action == MorphAction::erode || action == MorphAction::dilate;
  }

  template <class RunPass>
  void each_pass(Between<Pixel> between, RunPass run_pass) const {
    run_pass(Pass<Pixel>{gray, has_one_pass() ? morphed : between.image, element, dilates_first()});
    if (!has_one_pass()) run_pass(Pass<Pixel>{between.image, morphed, element, !dilates_first()});
  }
};

}  // namespace kernelscope::detail::morph
