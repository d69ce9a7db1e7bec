// Real scores as their bits, so that the host needs no 16-bit arithmetic.
#pragma once

#include "gpu/runtime/plane.hpp"
#include "kernelscope/any_view.hpp"

namespace kernelscope::detail::sam {

// Past infinity, of either sign, lie the values that are no number. Those pass neither test.
template <class Bits>
struct ScoreFormat {
  static constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool is_above_zero(Bits score) const {
    return score != 0 && score <= infinity;
  }
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool is_at_most_zero(Bits score) const {
    return score == 0 || static_cast<Bits>(score ^ sign) <= infinity;
  }

  Bits infinity;
  Bits tenth;  // the nearest to 0.1
};

template <class Visit>
void with_score_format(Sample sample, Visit visit) {
  if (sample == Sample::f32) return visit(ScoreFormat<u32>{0x7f800000, 0x3dcccccd});
  visit(sample == Sample::f16 ? ScoreFormat<u16>{0x7c00, 0x2e66}
                              : ScoreFormat<u16>{0x7f80, 0x3dcd});
}

}  // namespace kernelscope::detail::sam
