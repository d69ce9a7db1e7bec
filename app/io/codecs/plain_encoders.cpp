// PNM and .npy: a header of text, then the rows as they are.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/io/codecs/encoders.hpp"

namespace kernelscope::io {
namespace {

void write_rows(const Samples& image, OutputFile& out) {
  if (image.pitch == image.row_bytes()) {
    out.write(text_of(image.data, image.pitch * image.size.height));
    return;
  }
  for (int y = 0; y < image.size.height; ++y) out.write(image.row(y));
}

}  // namespace

void encode_pnm(const Samples& image, OutputFile& out) {
  out.write(fmt::format("P{}\n{} {}\n{}\n", image.channels == 1 ? 5 : 6, image.size.width,
                        image.size.height, image.type.bytes == 1 ? 255 : 65535));
  write_rows(image, out);
}

void encode_npy(const Samples& image, OutputFile& out) {
  // With the 10 bytes before it, the header fills 128, so that the array can be mapped aligned.
  constexpr std::string_view start("\x93NUMPY\x01\x00\x76\x00", 10);
  const Number number = image.type.number;
  const char kind = number == Number::real ? 'f' : number == Number::signed_integer ? 'i' : 'u';
  std::vector shape{image.size.height, image.size.width};
  if (image.is_array) shape.erase(shape.begin());
  if (image.channels > 1) shape.push_back(image.channels);
  const std::string header =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                  image.type.bytes == 1 ? '|' : '<', kind, image.type.bytes, fmt::join(shape, ", "),
                  shape.size() == 1 ? "," : "");
  out.write(fmt::format("{}{:117}\n", start, header));
  write_rows(image, out);
}

}  // namespace kernelscope::io
