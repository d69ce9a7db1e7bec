// One encoder for each output format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "app/io/input_file.hpp"
#include "app/io/output/output_file.hpp"
#include "app/io/raster.hpp"

namespace kernelscope::io {

// Gray, RGB or RGBA numbers in rows of any pitch.
struct Samples {
  const void* data = nullptr;
  Size size = {};
  std::size_t pitch = 0;
  int channels = 1;
  SampleType type = {};
  std::string_view software = {};  // for the formats that can name what wrote them
  bool is_array = false;

  [[nodiscard]] std::size_t pixel_bytes() const {
    return static_cast<std::size_t>(channels) * type.bytes;
  }
  [[nodiscard]] std::size_t row_bytes() const { return size.width * pixel_bytes(); }
  [[nodiscard]] std::string_view row(std::size_t y) const {
    return {static_cast<const char*>(data) + y * pitch, row_bytes()};
  }
};

// These two take one- or two-byte samples, already big-endian. PNM has no alpha.
void encode_png(const Samples& image, OutputFile& out);
void encode_pnm(const Samples& image, OutputFile& out);

// Whole files, in memory. The JPEG is of 8-bit RGB.
std::string png_of(const Samples& image);
std::string jpeg_of(const Samples& image, int quality);

void encode_tiff(const Samples& image, OutputFile& out);
void encode_npy(const Samples& image, OutputFile& out);

}  // namespace kernelscope::io
