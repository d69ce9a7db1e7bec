// PNG, tuned for speed: one cheap filter, and libdeflate's fastest level over the whole image.
#include <libdeflate.h>

#include <memory>
#include <new>
#include <string>

#include "app/io/codecs/encoders.hpp"

namespace kernelscope::io {
namespace {

constexpr std::size_t longest_chunk = std::size_t{1} << 22U;
constexpr std::uint8_t subtract_left = 1;

std::string big_endian(std::uint32_t value) {
  value = __builtin_bswap32(value);
  return std::string(text_of(&value, sizeof value));
}

template <class Output>
void write_chunk(Output& out, std::string_view name, std::string_view body) {
  out.write(big_endian(body.size()));
  out.write(name);
  out.write(body);
  const std::uint32_t name_checksum = libdeflate_crc32(0, name.data(), name.size());
  out.write(big_endian(libdeflate_crc32(name_checksum, body.data(), body.size())));
}

Buffer filter(const Samples& image) {
  const std::size_t step = image.pixel_bytes();
  const std::size_t row_bytes = image.row_bytes();
  Buffer filtered;
  filtered.resize((1 + row_bytes) * image.size.height);
  std::uint8_t* out = filtered.data();
  for (int y = 0; y < image.size.height; ++y, out += row_bytes) {
    const std::uint8_t* in = bytes_of(image.row(y));
    *out++ = subtract_left;
    std::memcpy(out, in, step);
    for (std::size_t i = step; i < row_bytes; ++i) out[i] = in[i] - in[i - step];
  }
  return filtered;
}

Buffer compress(const Buffer& bytes) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  Buffer packed;
  packed.resize(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()));
  packed.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(),
                                         packed.data(), packed.size()));
  return packed;
}

template <class Output>
void write_png(const Samples& image, Output& out) {
  std::string header = big_endian(image.size.width) + big_endian(image.size.height);
  const int color_type = (image.channels >= 3 ? 2 : 0) + (image.channels == 4 ? 4 : 0);
  header += {static_cast<char>(8 * image.type.bytes), static_cast<char>(color_type), 0, 0, 0};
  out.write("\x89PNG\r\n\x1A\n");
  write_chunk(out, "IHDR", header);
  if (!image.software.empty())
    write_chunk(out, "tEXt", std::string("Software").append(1, '\0').append(image.software));

  const Buffer packed = compress(filter(image));
  const std::string_view stream = text_of(packed.data(), packed.size());
  for (std::size_t offset = 0; offset < stream.size(); offset += longest_chunk) {
    write_chunk(out, "IDAT", stream.substr(offset, longest_chunk));
  }
  write_chunk(out, "IEND", "");
}

}  // namespace

void encode_png(const Samples& image, OutputFile& out) { write_png(image, out); }

std::string png_of(const Samples& image) {
  struct {
    std::string bytes;
    void write(std::string_view more) { bytes += more; }
  } out;
  write_png(image, out);
  return std::move(out.bytes);
}

}  // namespace kernelscope::io
