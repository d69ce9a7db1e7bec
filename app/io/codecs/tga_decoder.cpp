// TGA through stb_image, which would take a cut-short file for a whole one if left to itself.
#include <algorithm>
#include <memory>

#include "app/io/codecs/decoders.hpp"
#include "app/io/fail.hpp"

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

}  // namespace

void decode_tga(Source& source, Raster& raster) {
  const bool has_palette = source.little_endian(1, 1) != 0;
  const std::uint32_t kind = source.little_endian(2, 1);
  const bool has_runs = kind >= 8;
  const std::uint64_t width = source.little_endian(12, 2);
  const std::uint64_t height = source.little_endian(14, 2);
  const std::uint32_t pixel_bytes = (source.little_endian(16, 1) + 7) / 8;
  const int channels = kind % 8 == 3 ? 1 : 3;
  raster.allocate({width, height, channels},
                  pixels_held(source, 8 * pixel_bytes, has_runs ? longest_run : 1));
  const std::uint64_t palette_bytes =
      has_palette ? source.little_endian(5, 2) * ((source.little_endian(7, 1) + 7) / 8) : 0;
  source.require(header_bytes + source.little_endian(0, 1) + palette_bytes,
                 has_runs ? 1 : width * height * pixel_bytes);
  if (has_palette) raster.without_ids = "a palette TGA, which is read as its colours,";
  if ((source.little_endian(17, 1) & 0x10U) != 0) raster.orientation = 2;  // right to left

  Cursor cursor = {source.all()};
  const stbi_io_callbacks callbacks = {Cursor::read, Cursor::skip, Cursor::at_end};
  Size size;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_callbacks(&callbacks, &cursor, &size.width, &size.height, nullptr, channels),
      stbi_image_free);
  if (cursor.ran_out) fail_cut_short();
  if (!pixels || size != raster.size) fail("the TGA is corrupt");
  std::memcpy(raster.samples.data(), pixels.get(), raster.samples.size());
}

}  // namespace kernelscope::io
