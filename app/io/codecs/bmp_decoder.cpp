// BMP: palettes, run lengths, bit fields, and rows in either direction.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include "app/base/fail.hpp"
#include "app/io/codecs/decoders.hpp"

namespace kernelscope::io {
namespace {

constexpr std::uint32_t plain = 0;
constexpr std::uint32_t runs_of_bytes = 1;
constexpr std::uint32_t runs_of_nibbles = 2;
constexpr std::uint32_t bit_fields = 3;
constexpr std::uint32_t alpha_bit_fields = 6;
constexpr std::uint64_t file_header_bytes = 14;
constexpr std::uint32_t os2_header_bytes = 12;

struct Header {
  std::uint64_t pixel_offset = 0;
  std::uint32_t bytes = 0;
  std::uint64_t width = 0;
  std::int64_t height = 0;  // negative when the top row comes first
  int bits = 0;
  std::uint32_t compression = plain;

  [[nodiscard]] bool has_runs() const {
    return (compression == runs_of_bytes && bits == 8) ||
           (compression == runs_of_nibbles && bits == 4);
  }
  [[nodiscard]] bool has_fields() const {
    return (compression == bit_fields || compression == alpha_bit_fields) &&
           (bits == 16 || bits == 32);
  }
  [[nodiscard]] std::size_t image_row(std::int64_t stored_row) const {
    return height < 0 ? stored_row : height - 1 - stored_row;
  }
};

std::string_view compression_name(const Header& header) {
  // OS/2 gave two of the numbers another meaning.
  if (header.compression == 3 && header.bits == 1) return "Huffman";
  if (header.compression == 4 && header.bits == 24) return "24-bit run-length or JPEG";
  constexpr auto names = std::to_array<std::string_view>(
      {"no", "8-bit run-length", "4-bit run-length", "bit-field", "JPEG", "PNG", "bit-field"});
  return header.compression < names.size() ? names.at(header.compression) : "an unknown";
}

Header read_header(InputFile& source) {
  Header header = {source.little_endian(10, 4), source.little_endian(14, 4)};
  const int side_bytes = header.bytes == os2_header_bytes ? 2 : 4;
  header.width = source.little_endian(18, side_bytes);
  header.height = static_cast<std::int32_t>(source.little_endian(18 + side_bytes, side_bytes));
  header.bits = static_cast<int>(source.little_endian(20 + 2 * side_bytes, 2));
  if (header.bytes >= 20) header.compression = source.little_endian(30, 4);

  if (header.bytes < os2_header_bytes || header.pixel_offset < file_header_bytes + header.bytes) {
    fail("the BMP is corrupt: its pixels start inside its header");
  }
  const bool known_depth =
      header.bits == 24 || (header.bits <= 32 && std::has_single_bit<unsigned>(header.bits));
  if (!known_depth || (header.compression != plain && !header.has_runs() && !header.has_fields())) {
    fail("a BMP of {} bits with {} compression is not read; save it as PNG", header.bits,
         compression_name(header));
  }
  return header;
}

void read_palette(InputFile& source, const Header& header, StoredRaster& raster) {
  const std::uint64_t first = file_header_bytes + header.bytes;
  const std::uint64_t step = header.bytes == os2_header_bytes ? 3 : 4;
  const std::uint64_t count = std::min((header.pixel_offset - first) / step, 1UL << header.bits);
  if (count == 0) fail("the BMP is corrupt: it has no palette");
  for (std::uint64_t i = 0; i < count; ++i) {
    for (const int c : {2, 1, 0}) {
      raster.palette.push_back(source.little_endian(first + i * step + c, 1));
    }
  }
}

// The bits of red, green, blue and any alpha.
using Fields = std::vector<std::uint32_t>;

Fields read_fields(InputFile& source, const Header& header) {
  if (!header.has_fields()) {
    if (header.bits == 32) return {0xFF0000, 0xFF00, 0xFF, 0xFF000000};
    return header.bits == 16 ? Fields{0x7C00, 0x3E0, 0x1F} : Fields{0xFF0000, 0xFF00, 0xFF};
  }
  Fields fields = {source.little_endian(54, 4), source.little_endian(58, 4),
                   source.little_endian(62, 4)};
  if (header.bytes >= 56 || header.compression == alpha_bit_fields) {
    fields.push_back(source.little_endian(66, 4));
  }
  return fields;
}

void extract_field(const std::uint8_t* in, int bytes, std::uint32_t field, std::size_t width,
                   std::size_t step, std::uint8_t* out) {
  const int shift = field == 0 ? 0 : std::countr_zero(field);
  const std::uint64_t full = std::max(field >> shift, 1U);
  if (full == 255 && shift % 8 == 0 && shift / 8 < bytes) {
    for (std::size_t x = 0; x < width; ++x) out[step * x] = in[x * bytes + shift / 8];
    return;
  }
  for (std::size_t x = 0; x < width; ++x) {
    std::uint32_t pixel = 0;
    std::memcpy(&pixel, in + x * bytes, bytes);
    out[step * x] = (((pixel & field) >> shift) * std::uint64_t{255} + full / 2) / full;
  }
}

void read_rows(InputFile& source, const Header& header, const Fields& fields,
               StoredRaster& raster) {
  const std::size_t row_bytes = (header.width * header.bits + 7) / 8;
  const std::size_t pitch = (row_bytes + 3) / 4 * 4;
  source.require(header.pixel_offset, pitch * (raster.size.height - 1) + row_bytes);
  for (int y = 0; y < raster.size.height; ++y) {
    const std::uint8_t* in = bytes_of(source.peek(header.pixel_offset + y * pitch, row_bytes));
    std::uint8_t* out = raster.row(header.image_row(y));
    if (header.bits <= 8) {
      unpack_bits(in, header.bits, header.width, out);
      continue;
    }
    for (const std::uint32_t field : fields) {
      extract_field(in, header.bits / 8, field, header.width, fields.size(), out++);
    }
  }
}

// Pairs of bytes: a count and the value to repeat, or 0 and a command. With no raster to fill,
// this only checks that the commands reach their end.
void read_runs(InputFile& source, const Header& header, StoredRaster* raster) {
  const std::int64_t height = std::abs(header.height);
  std::uint64_t offset = header.pixel_offset;
  std::uint64_t x = 0;
  std::int64_t y = 0;
  const auto next = [&] { return source.little_endian(offset++, 1); };
  const auto put = [&](std::uint32_t byte, std::uint32_t i) {
    const std::uint32_t nibble = i % 2 == 0 ? byte >> 4U : byte & 15U;
    if (raster != nullptr && x < header.width) {  // some writers encode a row's padding
      raster->row(header.image_row(y))[x] = header.bits == 8 ? byte : nibble;
    }
    ++x;
  };
  while (y < height) {
    const std::uint32_t count = next();
    const std::uint32_t value = next();
    if (count > 0) {
      for (std::uint32_t i = 0; i < count; ++i) put(value, i);
    } else if (value == 0) {  // end of the row
      x = 0;
      ++y;
    } else if (value == 1) {  // end of the image
      return;
    } else if (value == 2) {  // skip
      x += next();
      y += next();
    } else {  // that many pixels as they are, padded to an even count of bytes
      std::uint32_t byte = 0;
      for (std::uint32_t i = 0; i < value; ++i) {
        if (header.bits == 8 || i % 2 == 0) byte = next();
        put(byte, i);
      }
      offset += (offset - header.pixel_offset) % 2;
    }
  }
}

}  // namespace

void decode_bmp(InputFile& source, StoredRaster& raster) {
  const Header header = read_header(source);
  const Fields fields = read_fields(source, header);
  const RasterHeader promised = {header.width, static_cast<std::uint64_t>(std::abs(header.height)),
                                 header.bits <= 8 ? 1 : static_cast<int>(fields.size())};
  if (header.bits <= 8) read_palette(source, header, raster);
  if (!header.has_runs()) {
    raster.allocate(promised, pixels_held(source, header.bits));
    read_rows(source, header, fields, raster);
    drop_unused_alpha(raster);
    return;
  }
  read_runs(source, header, nullptr);
  // Skips cost next to nothing, so this bound is generous rather than exact.
  raster.allocate(promised, pixels_held(source, 8, 1U << 14U));
  std::memset(raster.samples.data(), 0, raster.samples.size());
  read_runs(source, header, &raster);
}

}  // namespace kernelscope::io
