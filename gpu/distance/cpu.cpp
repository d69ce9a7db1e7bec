// Distance on the CPU.
//
// The threads first share the columns, and sweep down and up them in vectors. Then they share the
// rows. No column beyond a background pixel can be nearer than that pixel, so each run of
// foreground is worked out alone. A short run tries every pair of its columns in vectors, which
// is quicker than a stack with its branches.
#include <algorithm>
#include <bit>

#include "gpu/cpu/row_shares.hpp"
#include "gpu/distance/envelope.hpp"

namespace kernelscope::detail::distance {
namespace {

using namespace detail::cpu;

struct Scratch {
  explicit Scratch(Arena& arena) : rises(arena.take_plane<u16>()), stacks(arena) {}

  Plane<u16> rises;
  ShareRows<u16, 1> stacks;
};

void sweep_columns(Plane<const u8> mask, Plane<u16> rises, int left, int right) {
  constexpr u16 most = endless;
  for (int y = 0; y < mask.height; ++y) {
    const u8* const pixels = mask.row(y);
    u16* const row = rises.row(y);
    if (y == 0) std::fill(row + left, row + right, most);
    const u16* const above = rises.row(std::max(y - 1, 0));
    vector_for(left, right, [=](int x) {
      const u16 rise = std::min(static_cast<u16>(above[x] + 1), most);
      row[x] = rise & static_cast<u16>(pixels[x] != 0 ? 0xffff : 0);
    });
  }
  for (int y = mask.height - 2; y >= 0; --y) {
    u16* const row = rises.row(y);
    const u16* const below = rises.row(y + 1);
    vector_for(left, right,
               [=](int x) { row[x] = std::min(row[x], static_cast<u16>(below[x] + 1)); });
  }
}

// It has background at one end at least, so its squares are small.
constexpr int short_run = 64;

void try_every_pair(const u16* rises, int begin, int end, float* distances) {
  constexpr int lanes = 16;
  for (int first = begin; first < end; first += lanes) {
    std::array<i16, lanes> best{};
    best.fill(INT16_MAX);
    for (int c = begin; c < end; ++c) {
      const int rise = std::min<int>(rises[c], short_run);
      const auto square = static_cast<i16>(rise * rise);
      const auto offset = static_cast<i16>(first - c);
      vector_for(0, lanes, [&](int i) {
        const auto across = static_cast<i16>(offset + i);
        best[i] = std::min(best[i], static_cast<i16>(across * across + square));
      });
    }
    for (int i = 0; i < std::min(lanes, end - first); ++i) distances[first + i] = root_of(best[i]);
  }
}

// The first x from there on that is, or is not, foreground; or else the width.
int next_where(auto simd, const u8* pixels, int x, int width, bool is_foreground) {
  for (; x + 64 <= width; x += 64) {
    const u64 bits = bytes_above(simd, pixels + x, 0);
    if (const u64 found = is_foreground ? bits : ~bits; found != 0)
      return x + std::countr_zero(found);
  }
  while (x < width && (pixels[x] != 0) != is_foreground) ++x;
  return x;
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<Scratch>();
  const int width = job.mask.width;
  in_shares(context.image, [&](Share share, auto simd) {
    constexpr int line = 64;
    const auto edge = [&](int i) {
      return std::min(divide_up(width, line) * i / share.count * line, width);
    };
    sweep_columns(job.mask, scratch.rises, edge(share.index), edge(share.index + 1));
    wait_for_all_shares();
    for (int y = share.top; y < share.bottom; ++y) {
      const u8* const pixels = job.mask.row(y);
      float* const distances = job.distances.row(y);
      std::fill_n(distances, width, 0.0F);
      for (int x = next_where(simd, pixels, 0, width, true); x < width;) {
        const int after = next_where(simd, pixels, x, width, false);
        const int begin = std::max(x - 1, 0);
        const int end = std::min(after + 1, width);
        if (end - begin <= short_run && after - x < width) {
          try_every_pair(scratch.rises.row(y), begin, end, distances);
        } else {
          lower_envelope(scratch.rises.row(y), begin, end, scratch.stacks(share), distances);
        }
        x = next_where(simd, pixels, after, width, true);
      }
    }
  });
}

}  // namespace

Rung cpu() {
  return {
      {.memory = Memory::host,
       .summary = "Threads sweep the columns in vectors, and then take each run of a row alone."},
      run,
      reserve<Scratch>};
}

}  // namespace kernelscope::detail::distance
