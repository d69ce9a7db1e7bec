// Stored numbers to ids of at most 32 bits.
#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "app/io/fail.hpp"
#include "app/io/interpret.hpp"

namespace kernelscope::io {
namespace {

template <class Sample>
bool is_all_gray(const StoredRaster& raster) {
  const std::size_t step = raster.channels;
  for (int y = 0; y < raster.size.height; ++y) {
    const auto* row = reinterpret_cast<const Sample*>(raster.row(y));
    bool differs = false;
    for (std::size_t i = 0; i < raster.size.width * step; i += step) {
      differs |= (row[i] != row[i + 1]) | (row[i] != row[i + 2]);
    }
    if (differs) return false;
  }
  return true;
}

template <class Sample>
std::uint32_t color_byte(Sample value) {
  if constexpr (!std::is_same_v<Sample, std::uint8_t>) {
    const auto real = static_cast<double>(value);
    if (real < 0 || real > 255 || real != std::trunc(real)) {
      fail(
          "a colour-coded mask needs channels from 0 to 255, but one is {}; save the ids as one "
          "channel",
          real);
    }
  }
  return static_cast<std::uint8_t>(value);
}

template <class Sample>
void merge_colors(StoredRaster& raster, IdColors ids) {
  if (ids != IdColors::rgb && is_all_gray<Sample>(raster)) {
    if (ids == IdColors::automatic) {
      raster.notices.emplace_back(
          "every pixel of this colour file is gray, so the gray values are its ids; "
          "--ids rgb|gray settles it");
    }
    keep_first_channels(raster, 1);
    return;
  }
  if (ids == IdColors::gray) fail("it has pixels that are not gray; read it with --ids rgb");
  const std::size_t step = raster.channels;
  convert_rows<Sample, std::uint32_t>(
      raster, 1, {4}, [=](const Sample* in, std::uint32_t* out, std::size_t width) {
        for (std::size_t x = 0; x < width; ++x, in += step) {
          out[x] = color_byte(in[0]) | color_byte(in[1]) << 8U | color_byte(in[2]) << 16U;
        }
      });
}

// 64-bit integers and reals to 32 bits: signed if that keeps a negative apart from id 0.
template <class Sample>
void narrow(StoredRaster& raster) {
  const auto* samples = reinterpret_cast<const Sample*>(raster.samples.data());
  Sample low = 0;
  Sample high = 0;
  for (std::int64_t i = 0; i < raster.size.pixels(); ++i) {
    if constexpr (std::is_floating_point_v<Sample>) {
      if (samples[i] != std::trunc(samples[i])) {
        fail(
            "{} at column {}, row {} is not a whole number, so it is no id; for a picture use "
            "--from threshold",
            samples[i], i % raster.size.width, i / raster.size.width);
      }
    }
    low = std::min(low, samples[i]);
    high = std::max(high, samples[i]);
  }
  if (static_cast<double>(high) > std::numeric_limits<std::uint32_t>::max()) {
    fail("id {} does not fit 32 bits; number the objects again", high);
  }
  const bool has_negative = static_cast<double>(low) < 0;
  const bool is_signed = has_negative && static_cast<double>(high) < 0x1p31;
  if (has_negative && !is_signed) {
    raster.notices.emplace_back("its ids need all 32 bits, so negative values are read as 0");
  }
  const auto least = static_cast<Sample>(is_signed ? std::numeric_limits<std::int32_t>::min() : 0);
  convert_rows<Sample, std::uint32_t>(
      raster, 1, {4, is_signed ? Number::signed_integer : Number::unsigned_integer},
      [=](const Sample* in, std::uint32_t* out, std::size_t width) {
        for (std::size_t x = 0; x < width; ++x) {
          out[x] = static_cast<std::uint32_t>(static_cast<std::int64_t>(std::max(in[x], least)));
        }
      });
}

}  // namespace

void interpret(StoredRaster& raster, const ReadOptions& options, Mask& mask) {
  if (!raster.without_ids.empty()) {
    fail("{} cannot hold ids; use --from threshold, or save the mask as PNG", raster.without_ids);
  }
  if (raster.channels > 4) {
    fail("it has {} channels; save the ids as one channel", raster.channels);
  }
  if (raster.channels == 2 || !raster.palette.empty()) keep_first_channels(raster, 1);
  if (raster.channels > 1) {
    visit_samples(raster.type, [&]<class Sample>(Sample /*type*/) {
      merge_colors<Sample>(raster, options.ids);
    });
  }
  visit_samples(raster.type, [&]<class Sample>(Sample /*type*/) {
    if constexpr (sizeof(Sample) == 8 || std::is_floating_point_v<Sample>) narrow<Sample>(raster);
  });
  if (raster.orientation > 1 && raster.orientation <= 8) {
    raster.notices.emplace_back(
        "a mask is read as it is stored, so its orientation tag is ignored; if its photo is "
        "turned, save the mask upright");
  }
  mask.size = raster.size;
  mask.bytes_per_id = raster.type.bytes;
  mask.is_signed = raster.type.number == Number::signed_integer;
  mask.notices = std::move(raster.notices);
}

}  // namespace kernelscope::io
