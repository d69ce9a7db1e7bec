// JPEG through libjpeg-turbo with its default settings, which gives OpenCV's pixels.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <new>

// jpeglib.h needs <cstdio> first, and jerror.h needs jpeglib.h.
#include <jpeglib.h>

#include <jerror.h>

#include "app/base/fail.hpp"
#include "app/io/codecs/decoders.hpp"

namespace kernelscope::io {
namespace {

constexpr int exif_marker = JPEG_APP0 + 1;

[[noreturn]] void on_error(j_common_ptr jpeg) {
  if (jpeg->err->msg_code == JWRN_JPEG_EOF) fail_cut_short();
  if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
  std::array<char, JMSG_LENGTH_MAX> message{};
  jpeg->err->format_message(jpeg, message.data());
  fail("the JPEG cannot be decoded: {}", message.data());
}

// libjpeg only warns of damage and makes pixels up. These few warnings leave the pixels whole.
void on_message(j_common_ptr jpeg, int level) {
  const int code = jpeg->err->msg_code;
  if (level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
      code == JWRN_NOT_SEQUENTIAL) {
    return;
  }
  if (code != JWRN_EXTRANEOUS_DATA) on_error(jpeg);
  // Some cameras pad their files, but damage can look the same.
  auto& notices = static_cast<StoredRaster*>(jpeg->client_data)->notices;
  if (notices.empty()) notices.emplace_back("the JPEG has stray bytes, and may be damaged");
}

struct JpegReader {
  explicit JpegReader(StoredRaster& raster) {
    jpeg.err = jpeg_std_error(&errors);
    errors.error_exit = on_error;
    errors.emit_message = on_message;
    jpeg.client_data = &raster;
    jpeg_create_decompress(&jpeg);
  }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(&jpeg); }

  jpeg_error_mgr errors = {};
  jpeg_decompress_struct jpeg = {};
};

int find_orientation(const jpeg_decompress_struct& jpeg) {
  for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view block = text_of(marker->data, marker->data_length);
    if (block.starts_with("Exif")) return exif_orientation(block);  // XMP shares the marker
  }
  return 1;
}

// Adobe's files, which are nearly all, store 255 for no ink.
void inks_to_rgb(StoredRaster& raster, bool adobe) {
  const int flip = adobe ? 0 : 255;
  convert_rows<std::uint8_t, std::uint8_t>(
      raster, 3, {}, [=](const std::uint8_t* in, std::uint8_t* out, std::size_t width) {
        for (std::size_t x = 0; x < width; ++x, in += 4) {
          const int light = in[3] ^ flip;
          for (int c = 0; c < 3; ++c) *out++ = light - (((255 - (in[c] ^ flip)) * light) >> 8);
        }
      });
}

// Cameras append previews and maps of other sizes, but one of the same size is a further frame.
bool starts_a_like_image(std::string_view rest, Size size) {
  rest.remove_prefix(std::min(rest.find_first_not_of('\0'), rest.size()));
  if (!rest.starts_with("\xFF\xD8\xFF")) return false;
  Buffer none;
  StoredRaster next(none, size.pixels());
  next.header_is_enough = true;
  InputFile source(rest.data(), rest.size());
  try {
    decode_jpeg(source, next);
  } catch (const Error&) {
    return false;
  }
  return next.size == size;
}

}  // namespace

void decode_jpeg(InputFile& source, StoredRaster& raster) {
  JpegReader reader(raster);
  jpeg_decompress_struct& jpeg = reader.jpeg;
  const std::string_view bytes = source.all();
  jpeg_mem_src(&jpeg, bytes_of(bytes), bytes.size());
  jpeg_save_markers(&jpeg, exif_marker, 0xFFFF);
  jpeg_read_header(&jpeg, TRUE);
  jpeg_calc_output_dimensions(&jpeg);

  // Huffman coding spends at least a bit on a block of 64 pixels.
  const double held = jpeg.arith_code != 0 ? HUGE_VAL : pixels_held(source, 1.0 / 64);
  const RasterHeader promised = {jpeg.output_width, jpeg.output_height, jpeg.output_components};
  raster.orientation = find_orientation(jpeg);
  if (raster.header_is_enough) return raster.describe(promised, held);
  raster.allocate(promised, held);
  raster.without_ids = "a JPEG";
  jpeg_start_decompress(&jpeg);
  while (jpeg.output_scanline < jpeg.output_height) {
    JSAMPROW row = raster.row(jpeg.output_scanline);
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_decompress(&jpeg);
  if (starts_a_like_image(bytes.substr(bytes.size() - jpeg.src->bytes_in_buffer), raster.size)) {
    raster.notices.emplace_back(further_images_notice);
  }
  if (jpeg.out_color_space == JCS_CMYK) inks_to_rgb(raster, jpeg.saw_Adobe_marker != 0);
}

}  // namespace kernelscope::io
