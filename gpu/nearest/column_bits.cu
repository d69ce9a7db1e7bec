#include "gpu/nearest/column_bits.cuh"

namespace kernelscope::detail::nearest {
namespace {

constexpr int packed_columns = 4;  // a thread
constexpr BlockShape band_block{32, 4};

// A thread's columns and its band. The images of a batch lie side by side.
struct BandPlace {
  __device__ BandPlace(const ColumnBits& bits, int columns)
      : image(grid_column() / (bits.stride / columns)),
        x(grid_column() % (bits.stride / columns) * columns),
        band(grid_row()) {}

  int image;
  int x;
  int band;
};

Grid band_grid(const ColumnBits& bits, int images, int columns) {
  return starting_early(tile_grid({bits.stride * images, bits.bands * word_rows}, band_block,
                                  {band_block.width * columns, band_block.height * word_rows}));
}

__global__ void pack_columns(Plane<const u8> masks, ColumnBits bits, bool is_aligned, u32* flag) {
  wait_for_previous_kernel();
  if (flag != nullptr && grid_column() == 0 && grid_row() == 0) *flag = 0;
  const auto [image, x, band] = BandPlace(bits, packed_columns);
  if (image >= masks.images || band >= bits.bands) return;
  const Plane<const u8> mask = masks.image(image);
  const int top = band * word_rows;
  u32 words[packed_columns] = {};
  if (is_aligned && x + packed_columns <= mask.width) {
    u32 loaded[word_rows];
#pragma unroll
    for (int row = 0; row < word_rows; ++row)
      loaded[row] = *reinterpret_cast<const u32*>(&mask(x, min(top + row, mask.height - 1)));
    // Eight rows at a time gather in the four columns' bytes.
#pragma unroll
    for (int eighth = 0; eighth < word_rows; eighth += 8) {
      u32 foreground = 0;
#pragma unroll
      for (int row = 0; row < 8; ++row) {
        const u32 bytes = loaded[eighth + row];
        foreground |= ((((bytes & 0x7f7f7f7f) + 0x7f7f7f7f) | bytes) & 0x80808080) >> (7 - row);
      }
#pragma unroll
      for (int i = 0; i < packed_columns; ++i) words[i] |= (~foreground >> 8 * i & 0xff) << eighth;
    }
  } else {
#pragma unroll 8
    for (int row = 0; row < word_rows; ++row) {
#pragma unroll
      for (int i = 0; i < packed_columns; ++i)
        words[i] |=
            (x + i < mask.width && mask(x + i, min(top + row, mask.height - 1)) == 0 ? 1U : 0U)
            << row;
    }
  }
  const u32 rows = low_bits(mask.height - top);
  *reinterpret_cast<uint4*>(&bits.words[bits.index(image, x, band)]) = {
      words[0] & rows, words[1] & rows, words[2] & rows, words[3] & rows};
}

__global__ void find_reaches(ColumnBits bits, int images) {
  wait_for_previous_kernel();
  const auto [image, x, band] = BandPlace(bits, 1);
  if (image >= images || band >= bits.bands) return;
  const std::size_t index = bits.index(image, x, band);
  bits.reaches[index] = bits.find_reach(index, band, bits.bands);
}

__global__ void expand_rises(ColumnBits bits, Plane<u16> rises) {
  const int x = grid_column();
  const int y = grid_row();
  if (!rises.contains(x, y)) return;
  const std::size_t index = bits.index(0, x, y / word_rows);
  rises(x, y) =
      static_cast<u16>(ColumnBits::rise_in(bits.words[index], bits.reaches[index], y % word_rows));
}

}  // namespace

void ColumnBits::pack(Plane<const u8> mask, const Context& context, u32* flag) const {
  const bool is_aligned =
      (reinterpret_cast<std::uintptr_t>(mask.data) | mask.pitch | mask.stride) % packed_columns ==
      0;
  context.launch("pack", pack_columns, moving(band_grid(*this, mask.images, packed_columns), 1),
                 mask, *this, is_aligned, flag);
}

void ColumnBits::fill(Plane<const u8> mask, const Context& context) const {
  pack(mask, context);
  context.launch("reach", find_reaches, band_grid(*this, mask.images, 1), *this, mask.images);
}

void ColumnBits::expand(Plane<u16> rises, const Context& context) const {
  context.launch("rises", expand_rises, context.grid(), *this, rises);
}

}  // namespace kernelscope::detail::nearest
