#include "gpu/nearest/cpu_passes.hpp"

#include <algorithm>

#include "gpu/cpu/foreground_runs.hpp"
#include "gpu/cpu/row_shares.hpp"
#include "gpu/nearest/envelope.hpp"

namespace kernelscope::detail::nearest {
namespace {

using namespace detail::cpu;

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

template <class Out>
void try_every_pair(const u16* rises, int begin, int end, Out* distances) {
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
    for (int i = 0; i < std::min(lanes, end - first); ++i)
      distances[first + i] = stored_as<Out>(best[i]);
  }
}

template <class Out>
void run_passes(Plane<const u8> mask, Plane<Out> output, Plane<u16> rises, Plane<u16> stacks) {
  in_shares(mask.size(), [&](Share share, auto simd) {
    constexpr int line = 64;
    const int width = mask.width;
    const auto edge = [&](int i) {
      return std::min(divide_up(width, line) * i / share.count * line, width);
    };
    sweep_columns(mask, rises, edge(share.index), edge(share.index + 1));
    wait_for_team();
    for (int y = share.top; y < share.bottom; ++y) {
      Out* const distances = output.row(y);
      std::fill_n(distances, width, Out{});
      each_foreground_run(simd, mask.row(y), width, [&](int x, int after) {
        const int begin = std::max(x - 1, 0);
        const int end = std::min(after + 1, width);
        if (end - begin <= short_run && after - x < width) {
          try_every_pair(rises.row(y), begin, end, distances);
        } else {
          lower_envelope(rises.row(y), begin, end, stacks.row(share.index), distances);
        }
      });
    }
  });
}

}  // namespace

CpuPasses::CpuPasses(Arena& arena) : rises(arena.take_plane<u16>()), stacks(rises) {
  stacks.data = arena.take<u16>(stacks.pitch / sizeof(u16) * most_shares(arena.image));
}

void CpuPasses::run(Plane<const u8> mask, Plane<float> distances,
                    const Context& /*context*/) const {
  run_passes(mask, distances, rises, stacks);
}

void CpuPasses::run(Plane<const u8> mask, Plane<u32> squares, const Context& /*context*/) const {
  run_passes(mask, squares, rises, stacks);
}

}  // namespace kernelscope::detail::nearest
