// Morph on the CPU, a row of vectors at a time.
//
// It takes in the element's rows from the middle outwards, and widens what it has as they get
// narrower, as `tuned` does. Widening doubles its reach at each step, so a square's whole width
// costs four or five, and four rows of a square's output share all but three of their input's. A
// disc's rows cost one step each, so it is slowest on the largest discs.
#include "gpu/cpu/bands.hpp"
#include "gpu/morph/job.hpp"

namespace kernelscope::detail::morph {
namespace {

using namespace detail::cpu;

template <class Pixel>
struct Scratch {
  explicit Scratch(Arena& arena) : between(arena), rows(arena) {}

  Between<Pixel> between;
  BandRows<Pixel, 3> rows;
};

// One thread's work on a pass.
template <class Pixel, class Extreme>
class BandPass {
 public:
  BandPass(const Pass<Pixel>& pass, const Scratch<Pixel>& scratch, Band band, Extreme extreme)
      : pass_(pass),
        band_(band),
        extreme_(extreme),
        width_(pass.from.width),
        row_(scratch.rows(band, 0)),
        spare_(scratch.rows(band, 1)),
        common_(scratch.rows(band, 2)) {}

  void run() {
    const Element& element = pass_.element;
    const int radius = element.radius;
    const bool shares_rows = radius > 1 && element.reach[radius] == radius;
    for (int y = band_.top; y < band_.bottom; ++y) {
      shares_rows ? take_square(y) : take_rows(y);
      widen(element.reach[radius], pass_.to.row(y));
    }
  }

 private:
  [[nodiscard]] const Pixel* input(int y) const {
    return pass_.from.row(repeat(y, pass_.from.height));
  }

  void combine(const Pixel* a, const Pixel* b, const Pixel* c, Pixel* to, int begin,
               int end) const {
    vector_for(begin, end,
               [=, extreme = extreme_](int x) { to[x] = extreme(extreme(a[x], b[x]), c[x]); });
  }

  void take_rows(int y) {
    const Element& element = pass_.element;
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
    const int radius = pass_.element.radius;
    const int place = (y - band_.top) % (own_rows + 1);
    const Pixel* so_far = input(y + radius);
    for (int top = own_rows - radius, bottom = radius - 1; place == 0 && top <= bottom;
         ++top, --bottom) {
      combine(input(y + top), so_far, input(y + bottom), common_, 0, width_);
      so_far = common_;
    }
    const auto own = [&](int i) {
      return input(place + i < own_rows ? y - radius + i : y + radius - (own_rows - 1 - i));
    };
    vector_for(
        0, width_,
        [a = own(0), b = own(1), c = own(2), common = common_, to = row_, extreme = extreme_](
            int x) { to[x] = extreme(extreme(a[x], b[x]), extreme(c[x], common[x])); });
  }

  // Makes each of the row's pixels the extreme of those within `reach` of it, in `output` if there
  // is one.
  void widen(int reach, Pixel* output) {
    if (reach == 0 && output != nullptr) std::copy_n(row_, width_, output);
    std::fill_n(row_ - reach, reach, row_[0]);
    std::fill_n(row_ + width_, reach, row_[width_ - 1]);
    for (int done = 0; done < reach;) {
      const int step = std::min(2 * done + 1, reach - done);
      done += step;
      combine(row_ - step, row_, row_ + step, done == reach && output != nullptr ? output : spare_,
              done - reach, width_ + reach - done);
      std::swap(row_, spare_);
    }
  }

  const Pass<Pixel>& pass_;
  Band band_;
  Extreme extreme_;
  int width_;
  Pixel* row_;
  Pixel* spare_;
  Pixel* common_;
};

template <class Pixel>
void run(const JobOf<Pixel>& job, const Context& context) {
  const auto scratch = context.scratch<Scratch<Pixel>>();
  job.each_pass(scratch.between, [&](const Pass<Pixel>& pass) {
    in_bands(context.image, [&](Band band, auto /*simd*/) {
      if (pass.dilates)
        return BandPass(pass, scratch, band, [](Pixel a, Pixel b) { return a > b ? a : b; }).run();
      BandPass(pass, scratch, band, [](Pixel a, Pixel b) { return a < b ? a : b; }).run();
    });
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
