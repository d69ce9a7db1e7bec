// Morph on the CPU, a row of vectors at a time.
//
// It takes in the element's rows from the middle outwards, and widens what it has as they get
// narrower, as `tuned` does. Widening doubles its reach at each step, so a square's whole width
// costs four or five, and four rows of a square's output share all but three of their input's. A
// disc's rows cost one step each, so it is slowest on the largest discs.
//
// An opening or a closing takes its two passes row by row, so that the rows between them stay in
// the cache. Both of two neighbouring shares then make the rows at their seam, so thin shares do
// not.
#include "gpu/cpu/row_shares.hpp"
#include "gpu/morph/job.hpp"

namespace kernelscope::detail::morph {
namespace {

using namespace detail::cpu;

template <class Pixel>
struct Scratch {
  explicit Scratch(Arena& arena) : between(arena), rows(arena) {}

  Between<Pixel> between;
  ShareRows<Pixel, 6> rows;  // three for each pass
};

// One thread's work on a pass.
template <class Pixel, bool dilates>
class SharePass {
 public:
  // Row y of the image is row y of `from`, or where that has fewer, the remainder.
  SharePass(Plane<const Pixel> from, const JobOf<Pixel>& job, const Scratch<Pixel>& scratch,
            Share share)
      : from_(from),
        element_(job.element),
        width_(job.gray.width),
        height_(job.gray.height),
        row_(scratch.rows(share, dilates ? 0 : 3)),
        spare_(scratch.rows(share, dilates ? 1 : 4)),
        common_(scratch.rows(share, dilates ? 2 : 5)) {}

  // Each call is for the row after the last one's.
  void make_row(int y, Pixel* to) {
    const int radius = element_.radius;
    radius > 1 && element_.reach[radius] == radius ? take_square(y) : take_rows(y);
    widen(element_.reach[radius], to);
  }

 private:
  static Pixel extreme(Pixel a, Pixel b) { return (dilates ? a > b : a < b) ? a : b; }

  [[nodiscard]] const Pixel* input(int y) const {
    return from_.row(repeat(y, height_) % from_.height);
  }

  static void combine(const Pixel* a, const Pixel* b, const Pixel* c, Pixel* to, int begin,
                      int end) {
    vector_for(begin, end, [=](int x) { to[x] = extreme(extreme(a[x], b[x]), c[x]); });
  }

  void take_rows(int y) {
    const Element& element = element_;
    const Pixel* so_far = input(y);
    for (int dy = std::min(1, element.radius); dy <= element.radius; ++dy) {
      if (const int narrower = element.radius > 0 ? element.reach[dy - 1] - element.reach[dy] : 0;
          narrower > 0) {
        if (so_far != row_) std::copy_n(so_far, width_, row_);
        widen(narrower, nullptr);
        so_far = row_;
      }
      combine(input(y - dy), so_far, input(y + dy), row_, 0, width_);
      so_far = row_;
    }
  }

  // As in tuned.cu.
  void take_square(int y) {
    constexpr int own_rows = 3;
    const int radius = element_.radius;
    const int place = rows_made_++ % (own_rows + 1);
    const Pixel* so_far = input(y + radius);
    for (int top = own_rows - radius, bottom = radius - 1; place == 0 && top <= bottom;
         ++top, --bottom) {
      combine(input(y + top), so_far, input(y + bottom), common_, 0, width_);
      so_far = common_;
    }
    const auto own = [&](int i) {
      return input(place + i < own_rows ? y - radius + i : y + radius - (own_rows - 1 - i));
    };
    vector_for(0, width_, [a = own(0), b = own(1), c = own(2), common = common_, to = row_](int x) {
      to[x] = extreme(extreme(a[x], b[x]), extreme(c[x], common[x]));
    });
  }

  // Makes each of the row's pixels the extreme of those within `reach` of it, in `output` if there
  // is one.
  void widen(int reach, Pixel* output) {
    if (reach == 0 && output != nullptr) std::copy_n(row_, width_, output);
    std::fill_n(row_ - reach, reach, row_[0]);
    std::fill_n(row_ + width_, reach, row_[width_ - 1]);
    // Five loads cost less than a second pass.
    if (reach == 2 && output != nullptr) {
      return vector_for(0, width_, [=, row = row_](int x) {
        output[x] = extreme(extreme(extreme(row[x - 2], row[x - 1]), row[x]),
                            extreme(row[x + 1], row[x + 2]));
      });
    }
    for (int done = 0; done < reach;) {
      const int step = std::min(2 * done + 1, reach - done);
      done += step;
      combine(row_ - step, row_, row_ + step, done == reach && output != nullptr ? output : spare_,
              done - reach, width_ + reach - done);
      std::swap(row_, spare_);
    }
  }

  Plane<const Pixel> from_;
  const Element& element_;
  int width_;
  int height_;
  int rows_made_ = 0;
  Pixel* row_;
  Pixel* spare_;
  Pixel* common_;
};

template <class Pixel, bool dilates_first>
void morph_share(const JobOf<Pixel>& job, const Scratch<Pixel>& scratch, Share share) {
  SharePass<Pixel, dilates_first> first(job.gray, job, scratch, share);
  const auto make_share = [&](auto& pass, Plane<Pixel> to) {
    for (int y = share.top; y < share.bottom; ++y) pass.make_row(y, to.row(y));
  };
  if (job.has_one_pass()) return make_share(first, job.morphed);

  const int radius = job.element.radius;
  const int height = job.gray.height;
  Plane<Pixel> between = scratch.between.image;
  constexpr int least_radii_in_a_share = 32;
  if (height / share.count <= least_radii_in_a_share * radius) {
    make_share(first, between);
    wait_for_team();
    SharePass<Pixel, !dilates_first> second(between, job, scratch, share);
    return make_share(second, job.morphed);
  }
  between.data = between.row(share.top);
  between.height = 2 * radius + 1;
  SharePass<Pixel, !dilates_first> second(between, job, scratch, share);
  for (int y = share.top, next = std::max(y - radius, 0); y < share.bottom; ++y) {
    for (; next <= std::min(y + radius, height - 1); ++next)
      first.make_row(next, between.row(next % between.height));
    second.make_row(y, job.morphed.row(y));
  }
}

template <class Pixel>
void run(const JobOf<Pixel>& job, const Context& context) {
  const auto scratch = context.scratch<Scratch<Pixel>>();
  in_shares(context.image, [&](Share share, auto /*simd*/) {
    job.dilates_first() ? morph_share<Pixel, true>(job, scratch, share)
                        : morph_share<Pixel, false>(job, scratch, share);
  });
}

}  // namespace

Rung cpu() {
  return {{.memory = Memory::host,
           .summary = "Threads take in the element a row at a time, and widen by doubling.",
           .depth = Depth::bits16},
          run<u8>,
          reserve<Scratch<u8>>,
          run<u16>,
          reserve<Scratch<u16>>};
}

}  // namespace kernelscope::detail::morph
