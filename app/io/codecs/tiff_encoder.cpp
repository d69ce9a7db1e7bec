// TIFF through libtiff, in strips with fast Deflate.
#include <algorithm>
#include <string>

#include "app/io/codecs/encoders.hpp"
#include "app/io/codecs/tiff_file.hpp"

namespace kernelscope::io {
namespace {

constexpr std::size_t strip_bytes = std::size_t{1} << 18U;
constexpr std::size_t big_tiff_bytes = 4'000'000'000;  // offsets could pass 32 bits from here

void write_page(const Samples& image, const TiffFile& file) {
  const auto set = [&](std::uint32_t tag, auto... values) {
    file.check(TIFFSetField(file.get(), tag, values...) != 0);
  };
  const std::size_t height = image.size.height;
  const std::size_t rows = std::clamp<std::size_t>(strip_bytes / image.row_bytes(), 1, height);
  set(TIFFTAG_IMAGEWIDTH, image.size.width);
  set(TIFFTAG_IMAGELENGTH, image.size.height);
  set(TIFFTAG_SAMPLESPERPIXEL, image.channels);
  set(TIFFTAG_BITSPERSAMPLE, 8 * image.type.bytes);
  set(TIFFTAG_SAMPLEFORMAT, image.type.number == Number::real             ? SAMPLEFORMAT_IEEEFP
                            : image.type.number == Number::signed_integer ? SAMPLEFORMAT_INT
                                                                          : SAMPLEFORMAT_UINT);
  set(TIFFTAG_PHOTOMETRIC, image.channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  set(TIFFTAG_ROWSPERSTRIP, static_cast<std::uint32_t>(rows));
  set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  set(TIFFTAG_ZIPQUALITY, 1);
  if (!image.software.empty()) set(TIFFTAG_SOFTWARE, std::string(image.software).c_str());
  const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
  if (image.channels == 4) set(TIFFTAG_EXTRASAMPLES, 1, &alpha);

  std::string strip;
  for (std::size_t top = 0; top < height; top += rows) {
    strip.clear();
    for (std::size_t y = top; y < std::min(top + rows, height); ++y) strip += image.row(y);
    file.check(TIFFWriteEncodedStrip(file.get(), top / rows, strip.data(), std::ssize(strip)) >= 0);
  }
  file.check(TIFFWriteDirectory(file.get()) != 0);
}

}  // namespace

void encode_tiff(const Samples& image, OutputFile& out) {
  std::string bytes;  // libtiff seeks, and the output may be a pipe
  write_page(image, TiffFile(bytes, image.row_bytes() * image.size.height >= big_tiff_bytes));
  out.write(bytes);
}

}  // namespace kernelscope::io
