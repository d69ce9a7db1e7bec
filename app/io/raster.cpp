// Checking a header's claims, and rearranging stored samples.
#include "app/io/raster.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "app/base/fail.hpp"

namespace kernelscope::io {
namespace {

float from_half(std::uint16_t half) {
  const int exponent = (half >> 10) & 31;
  const auto fraction = static_cast<float>(half & 1023);
  float value = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  if (exponent == 31) value = fraction == 0 ? HUGE_VALF : NAN;
  return half >> 15 != 0 ? -value : value;
}

// Pixel (x, y) of the raster comes from first + x * across + y * down. Working in columns of 64
// keeps a quarter turn within the cache.
void gather(auto bytes, const std::uint8_t* first, std::ptrdiff_t across, std::ptrdiff_t down,
            StoredRaster& raster) {
  constexpr std::ptrdiff_t band = 64;
  const Size size = raster.size;
  for (std::ptrdiff_t left = 0; left < size.width; left += band) {
    const std::ptrdiff_t right = std::min<std::ptrdiff_t>(left + band, size.width);
    for (int y = 0; y < size.height; ++y) {
      std::uint8_t* row = raster.row(y);
      for (std::ptrdiff_t x = left; x < right; ++x) {
        std::memcpy(row + x * bytes, first + (x * across + y * down), bytes);
      }
    }
  }
}

}  // namespace

void StoredRaster::check_size(std::uint64_t width, std::uint64_t height) const {
  if (width == 0 || height == 0) fail("the image is {}x{}, so it has no pixels", width, height);
  constexpr std::uint64_t longest_side = std::numeric_limits<int>::max();
  if (std::max(width, height) > longest_side) {
    fail("{}x{} is past the limit of {} pixels a side", width, height, longest_side);
  }
  if (std::cmp_greater(width * height, max_pixels)) {
    fail("{}x{} is past the limit of {} pixels; --max-pixels raises it", width, height, max_pixels);
  }
}

void StoredRaster::describe(const RasterHeader& promised, double pixels_held) {
  const auto [width, height, new_channels, new_type] = promised;
  check_size(width, height);
  const auto pixels = static_cast<double>(width * height);
  if (pixels > pixels_held) {
    fail("the file is cut short or corrupt: its header promises {}x{} pixels, more than it holds",
         width, height);
  }
  size = {static_cast<int>(width), static_cast<int>(height)};
  channels = new_channels;
  type = new_type;
  if (pixels * static_cast<double>(pixel_bytes()) > 0x1p60) throw std::bad_alloc();
}

void StoredRaster::allocate(const RasterHeader& promised, double pixels_held) {
  describe(promised, pixels_held);
  samples.resize(pitch() * size.height);
}

void StoredRaster::stack(std::uint64_t images) {
  if (images * size.height > std::numeric_limits<int>::max()) throw std::bad_alloc();
  size.height *= static_cast<int>(images);
  samples.resize(pitch() * size.height);
}

void stack_channels(StoredRaster& raster) {
  Buffer interleaved;
  interleaved.resize(raster.samples.size());
  std::memcpy(interleaved.data(), raster.samples.data(), interleaved.size());
  const std::size_t pixels = raster.size.pixels();
  const std::size_t channels = std::exchange(raster.channels, 1);
  raster.stack(channels);
  visit_samples({raster.type.bytes}, [&]<class Sample>(Sample /*type*/) {
    const auto* in = reinterpret_cast<const Sample*>(interleaved.data());
    auto* out = reinterpret_cast<Sample*>(raster.samples.data());
    constexpr std::size_t piece = 64;  // of pixels, whose channels stay in the cache
    for (std::size_t first = 0; first < pixels; first += piece) {
      for (std::size_t c = 0; c < channels; ++c) {
        for (std::size_t i = first; i < std::min(first + piece, pixels); ++i)
          out[c * pixels + i] = in[i * channels + c];
      }
    }
  });
}

void keep_channels(StoredRaster& raster, int first, int channels) {
  if (raster.channels == channels) return;
  const std::size_t step = raster.channels;
  visit_samples({raster.type.bytes}, [&]<class Sample>(Sample /*type*/) {
    convert_rows<Sample, Sample>(raster, channels, raster.type,
                                 [=](const Sample* in, Sample* out, std::size_t width) {
                                   for (int c = 0; c < channels; ++c) {
                                     for (std::size_t x = 0; x < width; ++x)
                                       out[x * channels + c] = in[x * step + first + c];
                                   }
                                 });
  });
}

void drop_unused_alpha(StoredRaster& raster) {
  const int channels = raster.channels;
  if (channels % 2 != 0) return;
  const std::uint8_t* samples = raster.samples.data();
  for (std::size_t i = channels - 1; i < raster.samples.size(); i += channels) {
    if (samples[i] != samples[channels - 1]) return;
  }
  const bool is_opaque = samples[channels - 1] == 255;
  keep_channels(raster, 0, channels - 1);
  // An opaque image has an alpha all the same, with no colour that is transparent.
  if (is_opaque) raster.transparent.assign(raster.channels, 256);
}

void swap_byte_order(StoredRaster& raster) {
  const auto swap_all = [&]<class Word>(Word /*type*/, auto swap) {
    auto* words = reinterpret_cast<Word*>(raster.samples.data());
    const std::size_t count = raster.samples.size() / sizeof(Word);
    std::transform(words, words + count, words, swap);
  };
  const int bytes = raster.type.bytes;
  if (bytes == 2) swap_all(std::uint16_t{}, [](auto word) { return __builtin_bswap16(word); });
  if (bytes == 4) swap_all(std::uint32_t{}, [](auto word) { return __builtin_bswap32(word); });
  if (bytes == 8) swap_all(std::uint64_t{}, [](auto word) { return __builtin_bswap64(word); });
}

void widen_half_floats(StoredRaster& raster) {
  if (raster.type != SampleType{2, Number::real}) return;
  const int channels = raster.channels;
  convert_rows<std::uint16_t, float>(raster, channels, {4, Number::real},
                                     [=](const std::uint16_t* in, float* out, std::size_t width) {
                                       std::transform(in, in + width * channels, out, from_half);
                                     });
}

void unpack_bits(const std::uint8_t* packed, int bits, std::size_t count, std::uint8_t* samples) {
  std::uint32_t waiting = 0;
  int waiting_bits = 0;
  for (std::size_t i = 0; i < count; ++i) {
    for (; waiting_bits < bits; waiting_bits += 8) waiting = (waiting << 8U) | *packed++;
    waiting_bits -= bits;
    const std::uint32_t value = (waiting >> waiting_bits) & ((1U << bits) - 1);
    *samples++ = static_cast<std::uint8_t>(value);
    if (bits > 8) *samples++ = static_cast<std::uint8_t>(value >> 8U);
  }
}

void apply_orientation(StoredRaster& raster) {
  if (!raster.is_turned()) return;
  const int orientation = std::exchange(raster.orientation, 1);
  Buffer stored;
  stored.resize(raster.samples.size());
  std::memcpy(stored.data(), raster.samples.data(), stored.size());

  const auto bytes = static_cast<std::ptrdiff_t>(raster.pixel_bytes());
  const std::uint8_t* first = stored.data();
  std::ptrdiff_t across = bytes;
  auto down = static_cast<std::ptrdiff_t>(raster.pitch());
  if (orientation == 2 || orientation == 3 || orientation >= 7) {  // start at the stored right
    first += (raster.size.width - 1) * across;
    across = -across;
  }
  if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7) {  // bottom
    first += (raster.size.height - 1) * down;
    down = -down;
  }
  if (orientation >= 5) {
    std::swap(across, down);
    std::swap(raster.size.width, raster.size.height);
  }
  // A constant size makes each copy an instruction or two.
  if (bytes == 1) return gather(std::integral_constant<int, 1>{}, first, across, down, raster);
  if (bytes == 3) return gather(std::integral_constant<int, 3>{}, first, across, down, raster);
  if (bytes == 4) return gather(std::integral_constant<int, 4>{}, first, across, down, raster);
  gather(bytes, first, across, down, raster);
}

}  // namespace kernelscope::io
