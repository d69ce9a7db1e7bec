// TGA through stb_image, which would take a cut-short file for a whole one if left to itself.
#include <algorithm>
#include <memory>
#include <string>

#include "app/base/fail.hpp"
#include "app/io/codecs/decoders.hpp"

#define STB_IMAGE_STATIC
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb_image.h>

namespace kernelscope::io {
namespace {

constexpr std::uint64_t header_bytes = 18;
constexpr double longest_run = 128;

struct Cursor {
  std::string_view rest;
  bool ran_out = false;

  static int read(void* self, char* target, int count) {
    const auto got = static_cast<int>(static_cast<Cursor*>(self)->rest.copy(target, count));
    static_cast<Cursor*>(self)->ran_out |= got == 0 && count > 0;
    skip(self, got);
    return got;
  }
  static void skip(void* self, int count) {
    std::string_view& rest = static_cast<Cursor*>(self)->rest;
    rest.remove_prefix(std::min<std::size_t>(count, rest.size()));
  }
  static int at_end(void* self) { return static_cast<Cursor*>(self)->rest.empty() ? 1 : 0; }
};

// stb_image would turn indices into colours. This takes the palette out of the file, and returns
// the rest as a gray TGA.
std::string take_palette(InputFile& source, std::uint64_t pixel_offset, StoredRaster& raster) {
  const std::uint64_t step = source.little_endian(7, 1) / 8;
  raster.palette.resize(std::size_t{3} * source.little_endian(3, 2));  // before the first entry
  for (auto at = header_bytes + source.little_endian(0, 1); at < pixel_offset; at += step) {
    for (const int c : {2, 1, 0}) raster.palette.push_back(source.little_endian(at + c, 1));
  }
  std::string gray(source.peek(0, header_bytes));
  gray[0] = gray[1] = 0;
  gray[2] += 2;  // kinds 1 and 9 become 3 and 11
  return gray.append(source.all().substr(pixel_offset));
}

// One bit a pixel, as Pillow saves a binary mask. stb_image does not read those.
void read_bitmap(InputFile& source, StoredRaster& raster) {
  raster.allocate({source.little_endian(12, 2), source.little_endian(14, 2)},
                  pixels_held(source, 1));
  raster.white = 1;
  const std::uint64_t first = header_bytes + source.little_endian(0, 1);
  const bool top_first = (source.little_endian(17, 1) & 0x20U) != 0;
  const std::size_t pitch = (raster.pitch() + 7) / 8;
  const auto [width, height] = raster.size;
  source.require(first, pitch * height);
  for (int y = 0; y < height; ++y) {
    unpack_bits(bytes_of(source.peek(first + y * pitch, pitch)), 1, width,
                raster.row(top_first ? y : height - 1 - y));
  }
}

void read_with_stb(InputFile& source, StoredRaster& raster) {
  const bool has_palette = source.little_endian(1, 1) != 0;
  const std::uint32_t kind = source.little_endian(2, 1);
  const bool has_runs = kind >= 8;
  const std::uint64_t width = source.little_endian(12, 2);
  const std::uint64_t height = source.little_endian(14, 2);
  const std::uint32_t pixel_bytes = (source.little_endian(16, 1) + 7) / 8;
  const std::uint32_t entry_bits = source.little_endian(7, 1);
  const bool keeps_indices =
      has_palette && pixel_bytes == 1 && (entry_bits == 24 || entry_bits == 32);
  const bool is_gray = kind % 8 == 3;
  const bool has_alpha = !has_palette && pixel_bytes == (is_gray ? 2U : 4U);
  const int channels = (is_gray || keeps_indices ? 1 : 3) + (has_alpha ? 1 : 0);
  raster.allocate({width, height, channels},
                  pixels_held(source, 8 * pixel_bytes, has_runs ? longest_run : 1));
  const std::uint64_t pixel_offset =
      header_bytes + source.little_endian(0, 1) +
      (has_palette ? source.little_endian(5, 2) * ((entry_bits + 7) / 8) : 0);
  source.require(pixel_offset, has_runs ? 1 : width * height * pixel_bytes);
  if (has_palette && !keeps_indices) raster.without_ids = "a TGA with a 16-bit palette";

  const std::string gray = keeps_indices ? take_palette(source, pixel_offset, raster) : "";
  Cursor cursor = {keeps_indices ? gray : source.all()};
  const stbi_io_callbacks callbacks = {Cursor::read, Cursor::skip, Cursor::at_end};
  Size size;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_callbacks(&callbacks, &cursor, &size.width, &size.height, nullptr, channels),
      stbi_image_free);
  if (cursor.ran_out) fail_cut_short();
  if (!pixels || size != raster.size) fail("the TGA is corrupt");
  std::memcpy(raster.samples.data(), pixels.get(), raster.samples.size());
  drop_unused_alpha(raster);
}

}  // namespace

void decode_tga(InputFile& source, StoredRaster& raster) {
  if (source.little_endian(16, 1) == 1) {
    read_bitmap(source, raster);
  } else {
    read_with_stb(source, raster);
  }
  // Right to left is an order of storage, not a tag, so it holds for a mask too.
  if ((source.little_endian(17, 1) & 0x10U) != 0) raster.orientation = 2;
  apply_orientation(raster);
}

}  // namespace kernelscope::io
