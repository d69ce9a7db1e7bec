// Scoring Otsu's splits from exact sums, in any order, and telling when that may choose another
// level than OpenCV's running sums would.
#pragma once

#include <cmath>

#include "gpu/levels/otsu.hpp"

namespace kernelscope::detail::levels {

// Some pixels, and the sum of their levels.
struct Totals {
  KERNELSCOPE_HOST_DEVICE Totals operator+(Totals other) const {
    return {pixels + other.pixels, sum + other.sum};
  }
  KERNELSCOPE_HOST_DEVICE Totals operator-(Totals other) const {
    return {pixels - other.pixels, sum - other.sum};
  }

  u64 pixels;
  u64 sum;
};

// The variance between the two classes.
KERNELSCOPE_HOST_DEVICE inline double score_of_split(Totals dark, Totals all, double per_pixel) {
  const auto pixels = static_cast<double>(dark.pixels);
  const auto others = static_cast<double>(all.pixels - dark.pixels);
  const double lead =
      (static_cast<double>(all.sum - dark.sum) * pixels - static_cast<double>(dark.sum) * others) *
      per_pixel;
  return fmin(pixels, others) * per_pixel > 0 ? lead * lead / (pixels * others) : 0;
}

// Whether OpenCV may take a class of so few pixels for empty.
KERNELSCOPE_HOST_DEVICE inline bool is_tiny(u64 pixels, double per_pixel) {
  return static_cast<double>(pixels) * per_pixel < 1.001 * FLT_EPSILON;
}

// At a level that has pixels. An empty level never wins: its step multiplies OpenCV's mean, which
// is a rounded quotient, by the same divisor and divides it again, and that changes no bit.
struct Split {
  int level;
  Totals dark;
};

// The splits of one image of 16 bits.
struct DeepSplits {
  Totals all;
  double per_pixel;
  int highest;      // level
  u64 passed_over;  // the sum of the greatest dark class that is tiny

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE double score(const Split& split) const {
    return score_of_split(split.dark, all, per_pixel);
  }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool has_tiny_class(const Split& split) const {
    return is_tiny(split.dark.pixels, per_pixel) ||
           is_tiny(all.pixels - split.dark.pixels, per_pixel);
  }

  // A split that scores this much less than another cannot beat it. These are the margins of
  // otsu.cu, for any highest level.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE double margin() const {
    const double top = highest;
    return 1e-6 + top * top * (4e-15 * top + (is_tiny(1, per_pixel) ? 8e-7 : 0));
  }

  // The same for two splits that both have two classes. Neighbours score nearly alike, but they
  // also share nearly all of OpenCV's rounding errors, so far less tells them apart.
  //
  // With e the rounding of the highest level's square, each level between them moves a variance
  // by under 7 e, and the formula itself by under 40 e. The errors gathered before them count
  // 7 e for each level that the classes' means move, and in their square where a class is small.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE double margin_between(const Split& a,
                                                              const Split& b) const {
    const double e = DBL_EPSILON / 2 * (highest + 1) * (highest + 1);
    const double lost = static_cast<double>(passed_over) * per_pixel;
    const double moved = fabs(mean_of(a.dark) - mean_of(b.dark)) +
                         fabs(mean_of(all - a.dark) - mean_of(all - b.dark));
    return 8 * e * (abs(a.level - b.level) + moved + 16) + 2 * lost * moved +
           (lost + 4 * e) * (lost + 4 * e) * (1 / balance_of(a) + 1 / balance_of(b));
  }

  // Whether OpenCV might prefer the other to the one that scores best, which has no tiny class.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool is_rival(const Split& best, const Split& other) const {
    return other.level != best.level && other.dark.pixels < all.pixels &&
           score(other) >= score(best) - margin_between(best, other);
  }

 private:
  KERNELSCOPE_HOST_DEVICE static double mean_of(Totals some) {
    return static_cast<double>(some.sum) / static_cast<double>(some.pixels);
  }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE double balance_of(const Split& split) const {
    const double share = static_cast<double>(split.dark.pixels) * per_pixel;
    return share * (1 - share);
  }
};

}  // namespace kernelscope::detail::levels
