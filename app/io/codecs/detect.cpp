// Tells formats apart by their first bytes.
#include <algorithm>
#include <initializer_list>

#include "app/base/fail.hpp"
#include "app/io/codecs/decoders.hpp"

namespace kernelscope::io {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t head_bytes = 512;

bool has(std::string_view head, std::size_t offset, std::initializer_list<std::string_view> marks) {
  const std::string_view rest = head.substr(std::min(offset, head.size()));
  return std::ranges::any_of(marks, [&](std::string_view mark) { return rest.starts_with(mark); });
}

bool has_byte(std::string_view head, std::size_t offset, std::string_view choices) {
  return offset < head.size() && choices.find(head[offset]) != std::string_view::npos;
}

bool is_heif(std::string_view head) {
  return has(head, 4, {"ftypheic", "ftypheix", "ftypmif1", "ftypavif"});
}

bool is_transport_stream(std::string_view head, std::size_t first, std::size_t packet) {
  return has_byte(head, first, "G") && has_byte(head, first + packet, "G") &&
         has_byte(head, first + 2 * packet, "G");
}

// Only containers that hold their own frames: ffmpeg would follow a playlist to other files.
bool is_video(std::string_view head) {
  return is_mp4(head) || (has(head, 0, {"RIFF"}) && has(head, 8, {"AVI "})) ||
         has(head, 0,
             {"\x1A\x45\xDF\xA3", "FLV\x01", "OggS", "YUV4MPEG2", "nut/", "DKIF",
              "\x30\x26\xB2\x75", "\x06\x0E\x2B\x34", "\0\0\1\xBA"sv, "\0\0\1\xB3"sv}) ||
         (has(head, 0, {"\0\0\0\1"sv}) && has_byte(head, 4, "\x06\x09\x27\x40\x46\x47\x67")) ||
         transport_packet_bytes(head) != 0;
}

// TGA has no signature, so this asks for a header that makes sense.
bool is_tga(std::string_view head) {
  const bool mapped = has_byte(head, 1, "\1") && has_byte(head, 2, "\x01\x09");
  const bool direct = has_byte(head, 1, "\0"sv) && has_byte(head, 2, "\x02\x03\x0A\x0B");
  const bool bitmap = has(head, 1, {"\0\3"sv}) && has_byte(head, 16, "\1");
  return bitmap || ((mapped || direct) && has_byte(head, 16, "\x08\x0F\x10\x18\x20"));
}

[[noreturn]] void fail_unknown(InputFile& source) {
  if (source.size() == 0) fail("the file is empty");
  const std::string_view head = source.peek(0, head_bytes);
  if (has(head, 0, {"version https://git-lfs"})) {
    fail("this is a Git LFS pointer, not the image; run git lfs pull");
  }
  if (has(head, 0, {"PK\3\4"})) fail("this is a zip or .npz archive; unpack it first");
  if (is_heif(head)) fail("HEIC and AVIF are not read; convert it to PNG or JPEG");
  fail("this is not a PNG, JPEG, TIFF, PNM, BMP, TGA, GIF, WebP, .npy or video file");
}

}  // namespace

bool is_mp4(std::string_view head) {
  return has(head, 4, {"ftyp", "moov", "mdat", "wide"}) && !is_heif(head);
}

std::size_t transport_packet_bytes(std::string_view head) {
  if (is_transport_stream(head, 0, 188)) return 188;
  return is_transport_stream(head, 4, 192) ? 192 : 0;
}

bool starts_within_a_packet(InputFile& source) {
  constexpr std::size_t packet = 188;
  const std::string_view head = source.peek(0, 9 * packet);
  for (std::size_t first = 1; first < packet; ++first) {
    if (is_transport_stream(head, first, packet) &&
        is_transport_stream(head, first + 3 * packet, packet) &&
        is_transport_stream(head, first + 5 * packet, packet) && !has_byte(head, first + 1, "G")) {
      return true;
    }
  }
  return false;
}

Format detect_format(InputFile& source) {
  const std::string_view head = source.peek(0, head_bytes);
  if (has(head, 0, {"\x89PNG"})) return Format::png;
  if (has(head, 0, {"\xFF\xD8\xFF"})) return Format::jpeg;
  if (has(head, 0, {"P1", "P2", "P3", "P4", "P5", "P6"}) && has_byte(head, 2, " \t\r\n#")) {
    return Format::pnm;
  }
  if (has(head, 0, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv})) return Format::tiff;
  if (has(head, 0, {"\x93NUMPY"})) return Format::npy;
  if (has(head, 0, {"BM"}) && (head.size() < 18 || has(head, 15, {"\0\0\0"sv}))) return Format::bmp;
  if (has(head, 0, {"GIF87a", "GIF89a"})) return Format::gif;
  if (has(head, 0, {"RIFF"}) && has(head, 8, {"WEBP"})) return Format::webp;
  if (is_tga(head)) return Format::tga;
  return is_video(head) || starts_within_a_packet(source) ? Format::video : Format::unknown;
}

void find_pages(InputFile& source, StackSearch& search) {
  const Format format = detect_format(source);
  if (format == Format::npy) find_npy_pages(source, search);
  if (format == Format::pnm) find_pnm_pages(source, search);
  if (format == Format::tiff) find_tiff_pages(source, search);
}

void decode(InputFile& source, StoredRaster& raster, const Page& page) {
  switch (detect_format(source)) {
    case Format::png:
      return decode_png(source, raster);
    case Format::jpeg:
      return decode_jpeg(source, raster);
    case Format::pnm:
      return decode_pnm(source, raster, page);
    case Format::tiff:
      return decode_tiff(source, raster, page);
    case Format::npy:
      return decode_npy(source, raster, page);
    case Format::bmp:
      return decode_bmp(source, raster);
    case Format::gif:
      return decode_gif(source, raster);
    case Format::webp:
      return decode_webp(source, raster);
    case Format::tga:
      return decode_tga(source, raster);
    case Format::video:
      fail("this is a video, where one image is needed; save a frame of it first");
    case Format::unknown:
      fail_unknown(source);
  }
}

}  // namespace kernelscope::io
