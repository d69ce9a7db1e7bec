// Finding the area of each component of an image that was cut into bands, as far as it matters.
//
// A part that touches the border, or is too large to drop already, is tied to the anchor, a root
// that has no storage (components/forest.cuh). So the background and the large objects never queue
// on one address.
#pragma once

#include "gpu/bands/seams.cuh"
#include "gpu/clean/sieve.cuh"

namespace kernelscope::detail::clean {

template <class Source>
struct BandSieve {
  using Word = typename Source::Word;

  explicit BandSieve(Arena& arena)
      : parts(arena),
        all_areas(arena.take<u32>(parts.all_nodes(arena))),
        largest(arena.take<u64>(arena.images)) {}

  // The stages "init", "join", "count" and "choose". If there are `notes`, a value for each node,
  // it sets all their bits.
  void weigh(const Source& source, Sieve sieve, const Layout& layout, const Context& context,
             u32* notes = nullptr) const;

  // Those of the parts by their nodes, and after "count" those of the components at their roots.
  [[nodiscard]] __device__ u32* areas(const Layout& layout) const {
    return all_areas + parts.nodes_before(layout, layout.own_image());
  }

  // After those stages, for a root of this block's image.
  [[nodiscard]] __device__ bool keeps(Sieve sieve, const Layout& layout, u32 root) const {
    if (root == anchor) return sieve.at_border != AtBorder::dropped;
    if (!sieve.needs_areas()) return sieve.most_dropped == 0;
    const u32 area = areas(layout)[root];
    return area > sieve.most_dropped &&
           (!sieve.only_largest || rank_of(area, root) == largest[layout.own_image()]);
  }

  bands::Parts<Word> parts;
  u32* all_areas;
  u64* largest;  // the rank of each image's
};

}  // namespace kernelscope::detail::clean
