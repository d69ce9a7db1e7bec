// Stored numbers to what a viewer shows: palette, depth and orientation.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>
#include <utility>

#include "app/base/fail.hpp"
#include "app/io/channels.hpp"
#include "app/io/interpret.hpp"

namespace kernelscope::io {
namespace {

// A shift is such a mapping too, exactly, since the span is then 255 times a power of two.
struct Mapping : LevelMapping {
  explicit Mapping(Range range) : LevelMapping{range.low, range.high - range.low} {}
  explicit Mapping(int shift) : LevelMapping{0, std::ldexp(255, shift), 0} {}

  std::uint8_t operator()(double value) const {
    const double level = (value - low) * 255 / span + bias;
    return level > 0 ? static_cast<std::uint8_t>(std::min(level, 255.0)) : 0;  // NaN too
  }
};

int color_channels(const StoredRaster& raster) { return raster.channels < 3 ? 1 : 3; }

template <class Sample>
Extent measure(const StoredRaster& raster) {
  const auto* samples = reinterpret_cast<const Sample*>(raster.samples.data());
  Sample low = 0;
  Sample high = 0;
  bool fractional = false;
  const auto include = [&](Sample value) {
    if constexpr (std::is_floating_point_v<Sample>) {
      if (!std::isfinite(value)) return;
      fractional |= value != std::trunc(value);
    }
    low = std::min(low, value);
    high = std::max(high, value);
  };
  const std::size_t count = raster.samples.size() / sizeof(Sample);
  const int colors = color_channels(raster);
  if (colors == raster.channels) {
    std::for_each(samples, samples + count, include);
  } else {
    for (std::size_t i = 0; i < count; i += raster.channels) {
      std::for_each(samples + i, samples + i + colors, include);
    }
  }
  return {static_cast<double>(low), static_cast<double>(high), std::is_floating_point_v<Sample>,
          fractional};
}

Mapping choose_mapping(const Extent& extent, StoredRaster& raster) {
  if (extent.fractional || (extent.real && extent.high <= 1)) {
    const Range range = {extent.low, std::max(extent.high, 1.0)};
    raster.notices.push_back(fmt::format(
        "real values from {:g} to {:g} are mapped to 0-255; --range LO,HI sets another mapping",
        range.low, range.high));
    return Mapping(range);
  }
  const int shift = extent.high < 256 ? 0 : std::ilogb(extent.high) - 7;
  raster.notices.push_back(
      fmt::format("{}-bit values up to {} are shifted right by {} to fit 8 bits{}; --range LO,HI "
                  "sets another mapping",
                  8 * raster.type.bytes, extent.high, shift,
                  extent.low < 0 ? ", and negative ones become 0" : ""));
  return Mapping(shift);
}

template <class Sample, class Map>
void map_each(StoredRaster& raster, const Map& map) {
  const int channels = raster.channels;
  convert_rows<Sample, std::uint8_t>(raster, channels, {},
                                     [&](const Sample* in, std::uint8_t* out, std::size_t width) {
                                       std::transform(in, in + width * channels, out, map);
                                     });
}

void apply_mapping(StoredRaster& raster, const Mapping& mapping) {
  const int flip = std::exchange(raster.zero_is_white, false) ? 255 : 0;
  visit_samples(raster.type, [&]<class Sample>(Sample /*type*/) {
    const auto map = [=](Sample value) {
      return static_cast<std::uint8_t>(mapping(static_cast<double>(value)) ^ flip);
    };
    if constexpr (sizeof(Sample) <= 2) {
      using Index = std::make_unsigned_t<Sample>;
      std::vector<std::uint8_t> table(std::size_t{1} << (8 * sizeof(Sample)));
      for (std::size_t i = 0; i < table.size(); ++i) table[i] = map(static_cast<Sample>(i));
      map_each<Index>(raster, [levels = table.data()](Index value) { return levels[value]; });
    } else {
      map_each<Sample>(raster, map);
    }
  });
}

template <class Index>
void apply_palette(StoredRaster& raster) {
  std::vector<std::uint8_t>& palette = raster.palette;
  palette.resize(std::size_t{3} << (8 * sizeof(Index)));  // missing entries are black
  bool gray = true;
  for (std::size_t i = 0; i < palette.size(); i += 3) {
    gray &= palette[i] == palette[i + 1] && palette[i] == palette[i + 2];
  }
  const std::uint8_t* colors = palette.data();
  if (gray) {
    map_each<Index>(raster, [=](std::size_t index) { return colors[3 * index]; });
    return;
  }
  convert_rows<Index, std::uint8_t>(raster, 3, {},
                                    [=](const Index* in, std::uint8_t* out, std::size_t width) {
                                      for (std::size_t x = 0; x < width; ++x)
                                        std::memcpy(out + 3 * x, colors + 3 * in[x], 3);
                                    });
}

std::optional<LevelMapping> reduce_to_bytes(StoredRaster& raster, const ReadOptions& options,
                                            const std::function<Extent()>& other_frames) {
  if (!raster.palette.empty()) {
    raster.type.bytes == 1 ? apply_palette<std::uint8_t>(raster)
                           : apply_palette<std::uint16_t>(raster);
    raster.white = 255;
  }
  std::optional<Mapping> mapping;
  if (options.range) {
    const auto [low, high] = *options.range;
    if (!std::isfinite(high - low) || low >= high) fail("--range needs LO below HI");
    mapping.emplace(*options.range);
  } else if (std::optional<Extent> extent = deep_extent(raster)) {
    if (other_frames) extent->include(other_frames());
    mapping = choose_mapping(*extent, raster);
  } else if (raster.white != 255 || raster.zero_is_white) {
    apply_mapping(raster, Mapping(Range{0, static_cast<double>(raster.white)}));
  }
  if (mapping) apply_mapping(raster, *mapping);
  return mapping;
}

void keep_depth(const StoredRaster& raster, Picture& picture) {
  if (const std::optional<Extent> extent = deep_extent(raster)) {
    picture.extent = {extent->low, std::max(extent->high, 1.0)};
  }
  if (!picture.extent || raster.channels != 1 || raster.type != SampleType{2}) return;
  StoredRaster copy(picture.stored, raster.max_pixels);
  copy.size = raster.size;
  copy.type = raster.type;
  copy.orientation = raster.orientation;
  copy.samples.resize(raster.pitch() * raster.size.height);
  std::memcpy(copy.samples.data(), raster.samples.data(), copy.samples.size());
  apply_orientation(copy);
}

}  // namespace

void Extent::include(const Extent& other) {
  low = std::min(low, other.low);
  high = std::max(high, other.high);
  real |= other.real;
  fractional |= other.fractional;
}

std::optional<Extent> deep_extent(const StoredRaster& raster) {
  if (raster.type == SampleType{} || !raster.palette.empty()) return std::nullopt;
  Extent extent;
  visit_samples(raster.type,
                [&]<class Sample>(Sample /*type*/) { extent = measure<Sample>(raster); });
  return extent;
}

void interpret(StoredRaster& raster, const ReadOptions& options, Picture& picture,
               const std::function<Extent()>& other_frames) {
  const bool takes_stored_values =
      raster.colors_are_for_display || (options.is_measured && raster.zero_is_white);
  picture.ignores_display =
      takes_stored_values && (raster.zero_is_white || !raster.palette.empty());
  if (takes_stored_values) {
    raster.palette.clear();
    raster.zero_is_white = false;
  }
  choose_channels(raster, options.channel, Content::picture);
  if (raster.channels > 4) {
    raster.notices.push_back(
        fmt::format("the first three of its {} channels are taken as RGB", raster.channels));
  }
  const bool plain_rgba =
      raster.channels == 4 && raster.type == SampleType{} && raster.white == 255 && !options.range;
  if (!plain_rgba) keep_channels(raster, 0, color_channels(raster));
  picture.extent.reset();
  picture.stored.resize(0);
  if (options.keeps_depth) keep_depth(raster, picture);
  picture.mapping = reduce_to_bytes(raster, options, other_frames);
  apply_orientation(raster);
  picture.size = raster.size;
  picture.channels = raster.channels == 3 ? Channels::rgb : Channels::rgba;
  if (raster.channels == 1) picture.channels = Channels::gray;
  picture.notices = std::move(raster.notices);
}

}  // namespace kernelscope::io
