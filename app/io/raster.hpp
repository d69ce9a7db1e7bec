// The numbers that a file stores, before they are taken as a picture or as a mask.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/image.hpp"

namespace kernelscope::io {

static_assert(std::endian::native == std::endian::little, "as is every host that CUDA runs on");

enum class Number : std::uint8_t { unsigned_integer, signed_integer, real };

struct SampleType {
  int bytes = 1;
  Number number = Number::unsigned_integer;

  friend bool operator==(SampleType, SampleType) = default;
};

// What a header says. The numbers are unchecked.
struct RasterHeader {
  std::uint64_t width = 0;
  std::uint64_t height = 0;
  int channels = 1;  // gray, gray and alpha, RGB, or RGB and more
  SampleType type = {};
};

// All that a file says about an image beside its samples.
struct RasterFacts {
  [[nodiscard]] std::size_t pixel_bytes() const {
    return static_cast<std::size_t>(channels) * type.bytes;
  }
  [[nodiscard]] std::size_t pitch() const { return size.width * pixel_bytes(); }
  [[nodiscard]] bool is_turned() const { return orientation >= 2 && orientation <= 8; }

  Size size;
  int channels = 1;
  SampleType type;
  int white = 255;  // the full scale of one-byte samples
  bool zero_is_white = false;
  bool colors_are_for_display = false;      // the palette and zero_is_white say nothing of values
  bool is_chosen_channel = false;           // it is the page that the channel stands for
  std::vector<std::uint8_t> palette;        // red, green and blue of each entry
  std::vector<std::uint8_t> palette_alpha;  // of the first entries; the rest are opaque
  std::vector<std::uint16_t> transparent;   // the one colour that is, where there is no alpha
  std::optional<double> no_data;            // the value that a map has where nothing is known
  int orientation = 1;                      // as EXIF numbers them
  std::string_view without_ids;             // the kind of file, if that kind cannot hold ids
  std::vector<std::string> notices;
};

// Decoders fill one in. It borrows the buffer of the picture or mask that it will become, so the
// usual file needs no second pass.
struct StoredRaster : RasterFacts {
  StoredRaster(Buffer& buffer, std::int64_t limit) : samples(buffer), max_pixels(limit) {}

  // Refuses an empty image, and one past the pixel limit.
  void check_size(std::uint64_t width, std::uint64_t height) const;

  // Also refuses more than `pixels_held`, the most that the file's bytes could expand to.
  void describe(const RasterHeader& promised, double pixels_held);

  // The same, and only then does it allocate.
  void allocate(const RasterHeader& promised, double pixels_held);

  // Makes room for that many images like the one described, one below another.
  void stack(std::uint64_t images);

  [[nodiscard]] std::uint8_t* row(std::size_t y) const { return samples.data() + y * pitch(); }

  Buffer& samples;  // packed rows of interleaved channels, in the host's byte order
  std::int64_t max_pixels;
  bool header_is_enough = false;  // a decoder may then stop at the size and the orientation
};

// Calls `visit` with a zero of the samples' type.
template <class Visit>
void visit_samples(SampleType type, Visit visit) {
  const bool is_signed = type.number == Number::signed_integer;
  if (type.number == Number::real) return type.bytes == 4 ? visit(float{}) : visit(double{});
  if (type.bytes == 1) return is_signed ? visit(std::int8_t{}) : visit(std::uint8_t{});
  if (type.bytes == 2) return is_signed ? visit(std::int16_t{}) : visit(std::uint16_t{});
  if (type.bytes == 4) return is_signed ? visit(std::int32_t{}) : visit(std::uint32_t{});
  return is_signed ? visit(std::int64_t{}) : visit(std::uint64_t{});
}

// Replaces each row by what `convert(const In* row, Out* converted, size_t width)` makes of it.
// Rows that do not grow are rewritten in place, through a copy that stays in the cache.
template <class In, class Out, class Convert>
void convert_rows(StoredRaster& raster, int channels, SampleType type, Convert convert) {
  const std::size_t old_pitch = raster.pitch();
  raster.channels = channels;
  raster.type = type;
  const bool grows = raster.pitch() > old_pitch;
  Buffer old;
  old.resize(old_pitch * (grows ? raster.size.height : 1));
  if (grows) std::memcpy(old.data(), raster.samples.data(), old.size());
  raster.samples.resize(raster.pitch() * raster.size.height);
  for (int y = 0; y < raster.size.height; ++y) {
    if (!grows) std::memcpy(old.data(), raster.samples.data() + y * old_pitch, old_pitch);
    convert(reinterpret_cast<const In*>(old.data() + (grows ? y * old_pitch : 0)),
            reinterpret_cast<Out*>(raster.row(y)), static_cast<std::size_t>(raster.size.width));
  }
}

void keep_channels(StoredRaster& raster, int first, int channels);

// Each channel becomes an image of its own, one below another.
void stack_channels(StoredRaster& raster);

// Of one-byte samples. Where a fourth byte may be mere padding, one value throughout is no alpha.
void drop_unused_alpha(StoredRaster& raster);

void swap_byte_order(StoredRaster& raster);

// Two-byte reals become four-byte ones, which is all that the later steps know.
void widen_half_floats(StoredRaster& raster);

// Samples of 1 to 16 bits, packed from the high bit down, to one byte each, or two past 8 bits.
void unpack_bits(const std::uint8_t* packed, int bits, std::size_t count, std::uint8_t* samples);

// Turns and mirrors the pixels as `orientation` says.
void apply_orientation(StoredRaster& raster);

}  // namespace kernelscope::io
