// Canny on the CPU, with no branch for a pixel and no stack.
//
// Gradients and suppression run over three rows that stay in the cache, choosing neighbours with
// masks, and leave two bits a pixel. Strong pixels are edges already, so hysteresis looks only at
// the weak: union-find joins their runs, and ties those beside a strong pixel to one anchor.
// Its cost does not depend on a chain's length, and every step is shared among the threads.
#include "gpu/canny/rules.hpp"
#include "gpu/components/cpu_runs.hpp"
#include "gpu/gradients/cpu_gradients.hpp"

namespace kernelscope::detail::canny {
namespace {

using namespace detail::cpu;

struct Scratch {
  explicit Scratch(Arena& arena)
      : short_rows(arena),
        long_rows(arena),
        directions(arena),
        classes(arena),
        strong_bits(arena),
        weak_runs(arena) {}

  ShareRows<i16, 3> short_rows;  // of L1 magnitudes
  ShareRows<int, 3> long_rows;   // of L2 magnitudes
  ShareRows<i16, 3> directions;
  ShareRows<u8, 1> classes;
  BitPlane strong_bits;
  RunForest weak_runs;
};

constexpr i16 code(Direction along) { return static_cast<i16>(along); }

// direction(), in 16 bits. The tangent of 67.5 degrees is that of 22.5 plus two, and neither
// times a gradient is ever whole, so the comparisons survive rounding down.
i16 direction_code(i16 dx, i16 dy) {
  const auto across = static_cast<u16>(std::abs(dx));
  const auto down = static_cast<i16>(std::abs(dy));
  const auto shallow = static_cast<i16>(static_cast<u16>(across * (2U * 13573) >> 16));
  const auto steep = static_cast<i16>(shallow + 2 * across);
  const i16 diagonal =
      static_cast<i16>(dx ^ dy) >= 0 ? code(Direction::falling) : code(Direction::rising);
  const i16 not_shallow = down > steep ? code(Direction::vertical) : diagonal;
  return down > shallow ? not_shallow : code(Direction::horizontal);
}

// Magnitudes are 0 outside the image.
template <class Magnitude>
void measure_row(Plane<const u8> gray, int y, Magnitude* magnitudes, i16* directions) {
  magnitudes[-1] = magnitudes[gray.width] = 0;
  if (y < 0 || y >= gray.height) {
    std::fill_n(magnitudes, gray.width, 0);
    return;
  }
  gradients::each_gradient<repeat>(gray, y, [=](int x, i16 dx, i16 dy) {
    if constexpr (std::is_same_v<Magnitude, i16>) {
      magnitudes[x] = static_cast<i16>(std::abs(dx) + std::abs(dy));
    } else {
      magnitudes[x] = dx * dx + dy * dy;
    }
    directions[x] = direction_code(dx, dy);
  });
}

template <class Magnitude>
void classify_row(const Job& job, const Magnitude* above, const Magnitude* middle,
                  const Magnitude* below, const i16* directions, u8* classes) {
  const auto low = static_cast<Magnitude>(job.thresholds.low);
  const auto high = static_cast<Magnitude>(job.thresholds.high);
  const auto larger = [](Magnitude a, Magnitude b) { return a > b ? a : b; };
  vector_for(0, job.gray.width, [=](int x) {
    // What the pixel must exceed along each line. Being at least n is exceeding n - 1.
    const Magnitude horizontal = larger(middle[x - 1], middle[x + 1] - 1);
    const Magnitude vertical = larger(above[x], below[x] - 1);
    const Magnitude falling = larger(above[x - 1], below[x + 1]);
    const Magnitude rising = larger(above[x + 1], below[x - 1]);
    const auto only_if = [along = directions[x]](Direction wanted, Magnitude rival) {
      return static_cast<Magnitude>(rival & -static_cast<Magnitude>(along == code(wanted)));
    };
    const Magnitude rival =
        only_if(Direction::horizontal, horizontal) | only_if(Direction::vertical, vertical) |
        only_if(Direction::falling, falling) | only_if(Direction::rising, rising);
    const Magnitude m = middle[x];
    classes[x] = static_cast<u8>((m > larger(rival, low)) + (m > larger(rival, high)));
  });
}

template <class Magnitude>
void classify_share(auto simd, const Job& job, const Scratch& scratch, Share share,
                    const ShareRows<Magnitude, 3>& rows) {
  const auto magnitudes = [&](int y) { return rows(share, (y + 3) % 3); };
  const auto directions = [&](int y) { return scratch.directions(share, (y + 3) % 3); };
  u8* classes = scratch.classes(share);
  for (int y = share.top - 2; y < share.bottom; ++y) {
    measure_row(job.gray, y + 1, magnitudes(y + 1), directions(y + 1));
    if (y < share.top) continue;
    classify_row(job, magnitudes(y - 1), magnitudes(y), magnitudes(y + 1), directions(y), classes);
    scratch.weak_runs.bits.set_row(simd, y, classes, no_edge);
    scratch.strong_bits.set_row(simd, y, classes, weak);
    u64* weak_bits = scratch.weak_runs.bits.row(y);
    const u64* strong_bits = scratch.strong_bits.row(y);
    vector_for(0, scratch.strong_bits.words(), [=](int i) { weak_bits[i] &= ~strong_bits[i]; });
  }
}

void anchor_runs_beside_strong(const Scratch& scratch, Share share, int y, int height) {
  const RunForest& forest = scratch.weak_runs;
  const u64* weak_bits = forest.bits.row(y);
  const u64* above = scratch.strong_bits.row(repeat(y - 1, height));
  const u64* middle = scratch.strong_bits.row(y);
  const u64* below = scratch.strong_bits.row(repeat(y + 1, height));
  const auto column = [&](int i) { return above[i] | middle[i] | below[i]; };
  u32 run = forest.runs_of(y).before;
  for (int i = 0, words = forest.bits.words(); i < words; ++i) {
    const u64 near_strong =
        column(i) | column(i) << 1 | column(i) >> 1 | column(i - 1) >> 63 | column(i + 1) << 63;
    const u64 starts = run_starts(weak_bits, i);
    const u64 touching = weak_bits[i] & near_strong;
    for (u64 firsts = touching & ~(touching << 1); firsts != 0; firsts &= firsts - 1) {
      forest.anchor_run(share, run + starts_up_to(starts, firsts));
    }
    run += std::popcount(starts);
  }
}

void paint_row(const Scratch& scratch, Plane<u8> output, int y) {
  scratch.weak_runs.paint_row(
      output, y, [](u32 root) { return root == RunForest::anchor; },
      [strong = scratch.strong_bits.row(y)](int i, u64 kept) { return strong[i] | kept; });
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<Scratch>();
  constexpr bool diagonals = true;
  in_shares(context.image, [&](Share share, auto simd) {
    if (job.thresholds.l2) {
      classify_share(simd, job, scratch, share, scratch.long_rows);
    } else {
      classify_share(simd, job, scratch, share, scratch.short_rows);
    }
    wait_for_team();
    for (int y = share.top; y < share.bottom; ++y) {
      scratch.weak_runs.add_row(share, y, diagonals);
      anchor_runs_beside_strong(scratch, share, y, job.gray.height);
    }
    scratch.weak_runs.finish(share, diagonals);
    for (int y = share.top; y < share.bottom; ++y) paint_row(scratch, job.edges, y);
  });
}

}  // namespace

Rung cpu() {
  return {{.memory = Memory::host,
           .summary = "Threads suppress without branches, then join only the weak pixels' runs."},
          run,
          reserve<Scratch>};
}

}  // namespace kernelscope::detail::canny
