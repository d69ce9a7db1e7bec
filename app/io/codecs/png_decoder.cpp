// PNG through libpng, with no transformation that would change a stored number.
#include <png.h>

#include <new>

#include "app/base/fail.hpp"
#include "app/io/codecs/decoders.hpp"

namespace kernelscope::io {
namespace {

// libpng's callbacks may throw in place of a longjmp.
[[noreturn]] void on_error(png_structp /*png*/, png_const_charp message) {
  fail("the PNG is corrupt: {}", message);
}

void on_warning(png_structp png, png_const_charp message) {
  // A bad checksum of the pixels is only a warning if it comes after the last row.
  const std::string_view text = message;
  if (text.ends_with("incorrect data check")) on_error(png, message);
  if (!text.ends_with("CRC error")) return;
  // libpng goes on without a damaged chunk, and these two change what is read.
  if (text.starts_with("eXIf") || text.starts_with("tRNS")) on_error(png, message);
  auto& notices = static_cast<StoredRaster*>(png_get_error_ptr(png))->notices;
  if (notices.empty())
    notices.emplace_back("the PNG's pixels are whole, but its notes are damaged");
}

struct PngReader {
  PngReader(InputFile& bytes, StoredRaster& raster)
      : source(bytes),
        png(png_create_read_struct(PNG_LIBPNG_VER_STRING, &raster, on_error, on_warning)) {}
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

  static void read(png_structp png, png_bytep target, std::size_t count) {
    auto& self = *static_cast<PngReader*>(png_get_io_ptr(png));
    self.source.read(self.offset, target, count);
    self.offset += count;
  }

  InputFile& source;
  std::uint64_t offset = 0;
  png_structp png;
  png_infop info = png_create_info_struct(png);
};

void read_palette(const PngReader& reader, StoredRaster& raster) {
  png_colorp colors = nullptr;
  int count = 0;
  png_get_PLTE(reader.png, reader.info, &colors, &count);
  for (int i = 0; i < count; ++i) {
    raster.palette.insert(raster.palette.end(), {colors[i].red, colors[i].green, colors[i].blue});
  }
}

void read_transparency(const PngReader& reader, StoredRaster& raster) {
  png_bytep alphas = nullptr;
  int count = 0;
  png_color_16p color = nullptr;
  if (png_get_tRNS(reader.png, reader.info, &alphas, &count, &color) == 0) return;
  if (!raster.palette.empty()) {
    raster.palette_alpha.assign(alphas, alphas + count);
  } else if (raster.channels == 1) {
    raster.transparent = {color->gray};
  } else if (raster.channels == 3) {
    raster.transparent = {color->red, color->green, color->blue};
  }
}

// The body of the first chunk of that name before the one named `last`, or nothing. libpng knows no
// animations, and reaches a late chunk only through the pixels.
std::string_view find_chunk(InputFile& source, std::string_view name, std::string_view last) {
  for (std::uint64_t at = 8; at + 8 <= source.size();) {
    const std::uint64_t length = __builtin_bswap32(source.little_endian(at, 4));
    if (source.peek(at + 4, 4) == name) return source.peek(at + 8, length);
    if (source.peek(at + 4, 4) == last) break;
    at += 12 + length;
  }
  return {};
}

// The still image is the first frame if a frame's header comes before it.
bool has_further_frames(InputFile& source) {
  const std::string_view control = find_chunk(source, "acTL", "IDAT");
  return !control.empty() && (!control.starts_with(std::string_view("\0\0\0\1", 4)) ||
                              find_chunk(source, "fcTL", "IDAT").empty());
}

}  // namespace

void decode_png(InputFile& source, StoredRaster& raster) {
  PngReader reader(source, raster);
  png_structp png = reader.png;
  png_infop info = reader.info;
  if (info == nullptr) throw std::bad_alloc();
  png_set_read_fn(png, &reader, PngReader::read);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);             // the raster has its own
  png_set_check_for_invalid_index(png, 0);                                // any index is an id
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // profiles, text...
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, bytes_of("eXIf"), 1);
  png_read_info(png, info);

  const int bits = png_get_bit_depth(png, info);
  const int channels = png_get_channels(png, info);
  const RasterHeader promised = {png_get_image_width(png, info),
                                 png_get_image_height(png, info),
                                 channels,
                                 {bits == 16 ? 2 : 1}};
  const double held = pixels_held(source, bits * channels, best_deflate_ratio);
  if (raster.header_is_enough) {
    raster.orientation = exif_orientation(find_chunk(source, "eXIf", "IEND"));
    return raster.describe(promised, held);
  }
  raster.allocate(promised, held);
  if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) read_palette(reader, raster);
  read_transparency(reader, raster);
  if (has_further_frames(source)) raster.notices.emplace_back(first_frame_notice);
  if (bits < 8) raster.white = (1 << bits) - 1;
  png_set_packing(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  for (int pass = 0; pass < passes; ++pass) {
    for (int y = 0; y < raster.size.height; ++y) png_read_row(png, raster.row(y), nullptr);
  }
  png_read_end(png, info);
  swap_byte_order(raster);
  if (source.peek(reader.offset, 4) == "\x89PNG")
    raster.notices.emplace_back(further_images_notice);

  png_bytep exif = nullptr;
  png_uint_32 exif_bytes = 0;
  if (png_get_eXIf_1(png, info, &exif_bytes, &exif) != 0) {
    raster.orientation = exif_orientation(text_of(exif, exif_bytes));
  }
}

}  // namespace kernelscope::io
