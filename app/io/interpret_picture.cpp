// Stored numbers to what a chain works on: palette, orientation and depth.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "app/base/fail.hpp"
#include "app/io/channels.hpp"
#include "app/io/interpret.hpp"
#include "gpu/engine/working.hpp"

namespace kernelscope::io {
namespace {

int color_channels(const StoredRaster& raster) { return raster.channels < 3 ? 1 : 3; }

template <class Value>
std::span<Value> values_in(Buffer& buffer) {
  return {reinterpret_cast<Value*>(buffer.data()), buffer.size() / sizeof(Value)};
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
    return convert_rows<Index, std::uint8_t>(
        raster, 1, {}, [=](const Index* in, std::uint8_t* out, std::size_t width) {
          for (std::size_t x = 0; x < width; ++x) out[x] = colors[3 * in[x]];
        });
  }
  convert_rows<Index, std::uint8_t>(raster, 3, {},
                                    [=](const Index* in, std::uint8_t* out, std::size_t width) {
                                      for (std::size_t x = 0; x < width; ++x)
                                        std::memcpy(out + 3 * x, colors + 3 * in[x], 3);
                                    });
}

void apply_any_palette(StoredRaster& raster) {
  if (raster.palette.empty()) return;
  raster.type.bytes == 1 ? apply_palette<std::uint8_t>(raster)
                         : apply_palette<std::uint16_t>(raster);
  raster.white = 255;
}

template <class From, class To>
void cast_samples(StoredRaster& raster, Number number) {
  const int channels = raster.channels;
  convert_rows<From, To>(raster, channels, {sizeof(To), number},
                         [=](const From* in, To* out, std::size_t width) {
                           std::transform(in, in + width * channels, out,
                                          [](From value) { return static_cast<To>(value); });
                         });
}

// No operation takes integers of 64 bits. They become 32 bits if they fit, and otherwise doubles.
template <class Whole>
void narrow_integers(StoredRaster& raster) {
  const auto [least, most] = std::ranges::minmax(values_in<Whole>(raster.samples));
  if (std::in_range<std::int32_t>(least) && std::in_range<std::int32_t>(most))
    return cast_samples<Whole, std::int32_t>(raster, Number::signed_integer);
  cast_samples<Whole, double>(raster, Number::real);
}

// It has 1, 3 or 4 channels by now.
AnyView as_image(StoredRaster& raster) {
  const auto [bytes, number] = raster.type;
  if (bytes == 8 && number == Number::signed_integer) narrow_integers<std::int64_t>(raster);
  if (bytes == 8 && number == Number::unsigned_integer) narrow_integers<std::uint64_t>(raster);
  const Sample sample =
      raster.type.number != Number::real
          ? integer_sample(raster.type.bytes, raster.type.number == Number::signed_integer)
      : raster.type.bytes == 4 ? Sample::f32
                               : Sample::f64;
  const Channels colors = raster.channels == 3 ? Channels::rgb : Channels::rgba;
  return packed_view(raster.samples, raster.size, raster.channels == 1 ? Channels::gray : colors,
                     sample);
}

std::string mapping_notice(const LevelMapping& mapping, bool is_full) {
  return fmt::format(
      "{}, its values from {:g} to {:g} are mapped to 0-255; --range LO,HI sets another mapping",
      is_full ? "for levels in 8 bits" : "as a step needs 8 bits", mapping.low,
      mapping.low + mapping.span);
}

std::optional<LevelMapping> choose_mapping(
    StoredRaster& raster, const ReadOptions& options,
    const std::function<std::optional<Spread>()>& whole_file) {
  if (options.range) {
    const auto [low, high] = *options.range;
    if (!std::isfinite(high - low) || low >= high) fail("--range needs LO below HI");
    return mapping_of(*options.range);
  }
  if (options.to_bytes == ToBytes::never || raster.type == SampleType{}) return std::nullopt;
  const std::optional<Spread> of_file = whole_file ? whole_file() : std::nullopt;
  const bool is_full = options.to_bytes == ToBytes::by_full_range;
  const LevelMapping mapping =
      mapping_for(of_file ? *of_file : spread_of(as_image(raster)), is_full);
  raster.notices.push_back(mapping_notice(mapping, is_full));
  return mapping;
}

// The pixels' buffer may be pinned, so it is they that stay in it.
AnyView keep_stored(Picture& picture, Sample working) {
  picture.stored.resize(picture.pixels.size());
  std::memcpy(picture.stored.data(), picture.pixels.data(), picture.stored.size());
  picture.sample = working;
  picture.pixels.resize(picture.pitch() * picture.size.height);
  return picture.stored_view();
}

void map_to_bytes(const AnyView& values, const LevelMapping& mapping, Picture& picture) {
  const int flip = picture.facts.is_inverted ? 255 : 0;
  Picture bytes = mapped(values, mapping);
  std::ranges::transform(values_in<std::uint8_t>(bytes.pixels), picture.pixels.data(),
                         [flip](std::uint8_t level) { return level ^ flip; });
}

void make_working_pixels(Picture& picture) {
  const AnyView stored = keep_stored(picture, Sample::u16);
  detail::working::Survey survey{};
  detail::working::find_scales(stored, &survey);
  detail::working::to_working(stored, &survey, picture.view());
  picture.facts.scale = survey.scale;
  picture.facts.has_nan =
      is_real(stored.sample) &&
      detail::visit_sample(stored.sample, [&]<class Value>(Value /*type*/) {
        return std::ranges::any_of(values_in<Value>(picture.stored),
                                   [](double value) { return std::isnan(value); });
      });
}

}  // namespace

AnyView stored_values(StoredRaster& raster) {
  if (raster.channels > 4) fail("it has {} channels; it must have 1, 3 or 4", raster.channels);
  if (raster.channels == 2) keep_channels(raster, 0, 1);
  if (!raster.colors_are_for_display) apply_any_palette(raster);
  apply_orientation(raster);
  return as_image(raster);
}

std::optional<Spread> deep_spread(StoredRaster& raster) {
  if (raster.type == SampleType{} || !raster.palette.empty()) return std::nullopt;
  keep_channels(raster, 0, color_channels(raster));
  return spread_of(as_image(raster));
}

void interpret(StoredRaster& raster, const ReadOptions& options, Picture& picture,
               const std::string& photo, const std::function<std::optional<Spread>()>& whole_file) {
  PictureFacts& facts = picture.facts = {};
  const bool takes_stored_values =
      raster.colors_are_for_display || (options.is_measured && raster.zero_is_white);
  facts.ignores_display = takes_stored_values && (raster.zero_is_white || !raster.palette.empty());
  if (takes_stored_values) {
    raster.palette.clear();
    raster.zero_is_white = false;
  }
  picture.choice = choose_channels(raster, options, Content::picture, photo);
  if (raster.channels > 4) {
    raster.notices.push_back(
        fmt::format("the first three of its {} channels are taken as RGB", raster.channels));
  }
  const bool plain_rgba =
      raster.channels == 4 && raster.type == SampleType{} && raster.white == 255 && !options.range;
  if (!plain_rgba) keep_channels(raster, 0, color_channels(raster));
  apply_any_palette(raster);
  apply_orientation(raster);

  const AnyView values = as_image(raster);
  picture.size = values.size;
  picture.channels = values.channels;
  picture.sample = facts.stored_sample = values.sample;
  picture.stored.resize(0);
  facts.mapping = choose_mapping(raster, options, whole_file);
  facts.is_inverted = raster.zero_is_white;
  if (values.sample == Sample::u8) facts.white = raster.white;
  if (facts.mapping || facts.is_shown_as_other_bytes()) {
    map_to_bytes(keep_stored(picture, Sample::u8), facts.byte_mapping(), picture);
  } else if (depth_of(values.sample) == Depth::any) {
    if (std::exchange(facts.is_inverted, false))
      raster.notices.emplace_back(
          "its white-is-zero tag is ignored, as such values have no greatest one to count down "
          "from");
    make_working_pixels(picture);
  } else if (facts.is_inverted) {
    keep_stored(picture, Sample::u16);
    for (std::uint16_t& value : values_in<std::uint16_t>(picture.pixels)) value = ~value;
  }
  picture.notices = std::move(raster.notices);
}

}  // namespace kernelscope::io
