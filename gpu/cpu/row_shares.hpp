// Threads for the `cpu` versions: each takes its share of the rows, which lie together.
#pragma once

#include <algorithm>

#include "gpu/cpu/simd.hpp"
#include "gpu/runtime/rung.hpp"
#include "gpu/runtime/team.hpp"

namespace kernelscope::detail::cpu {

constexpr int max_shares = 64;

// A thinner share would take longer to hand to a thread than to work through.
inline int most_shares(Size image) {
  return static_cast<int>(std::clamp<std::int64_t>(
      std::min<std::int64_t>(image.height / 8, image.pixels() / 16384), 1, max_shares));
}

struct Share {
  int index;
  int count;
  int top;
  int bottom;  // one past the last row
};

// Calls body(share, simd) on each thread. They can wait_for_team() between its phases.
template <class Body>
void in_shares(Size image, const Body& body) {
  as_team(most_shares(image), [&](int index, int count) {
    const auto top = [&](std::int64_t i) { return static_cast<int>(image.height * i / count); };
    const Share share{index, count, top(index), top(index + 1)};
    with_best_instructions([&](auto simd) { body(share, simd); });
  });
}

// A few scratch rows for each share. Each is as wide as the image, with a margin on both sides.
template <class T, int rows>
class ShareRows {
 public:
  static constexpr int margin = 64;

  explicit ShareRows(Arena& arena)
      : stride_(aligned_pitch(arena.image.width + 2 * margin)),
        data_(arena.take<T>(stride_ * rows * most_shares(arena.image))) {}

  [[nodiscard]] T* operator()(Share share, int row = 0) const {
    return data_ + (share.index * rows + row) * stride_ + margin;
  }

 private:
  std::size_t stride_;
  T* data_;
};

// Calls make(x, to) to write `piece` pixels at a time, dropping those that pass the row's end.
template <int piece, class Pixel, class Make>
void write_in_pieces(Pixel* row, int width, Make make) {
  int x = 0;
  for (; x + piece <= width; x += piece) make(x, row + x);
  if (x == width) return;
  std::array<Pixel, piece> last;
  make(x, last.data());
  std::copy_n(last.data(), width - x, row + x);
}

}  // namespace kernelscope::detail::cpu
