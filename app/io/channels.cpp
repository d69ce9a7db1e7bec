// One channel of stored pixels, and the alpha that is otherwise ignored.
#include "app/io/channels.hpp"

#include <algorithm>
#include <array>

#include "app/base/fail.hpp"

namespace kernelscope::io {
namespace {

constexpr std::uint8_t opaque = 255;

bool has_alpha_channel(const StoredRaster& raster) {
  return raster.channels == 2 || raster.channels >= 4;
}

int alpha_channel(const StoredRaster& raster) { return raster.channels == 2 ? 1 : 3; }

void take_alpha_of_one_color(StoredRaster& raster) {
  const std::vector<std::uint16_t>& color = raster.transparent;
  const auto compare = [&]<class Sample>(Sample /*type*/) {
    convert_rows<Sample, std::uint8_t>(
        raster, 1, {}, [&](const Sample* in, std::uint8_t* out, std::size_t width) {
          for (std::size_t x = 0; x < width; ++x, in += color.size()) {
            out[x] = std::equal(color.begin(), color.end(), in) ? 0 : opaque;
          }
        });
  };
  raster.type.bytes == 1 ? compare(std::uint8_t{}) : compare(std::uint16_t{});
  raster.white = 255;
}

void take_alpha(StoredRaster& raster) {
  raster.zero_is_white = false;
  if (has_alpha_channel(raster)) {
    keep_channels(raster, alpha_channel(raster), 1);
    raster.palette.clear();
  } else if (!raster.palette_alpha.empty()) {
    raster.palette_alpha.resize(256, opaque);
    look_up_indices(raster, raster.palette_alpha);
  } else if (!raster.transparent.empty()) {
    take_alpha_of_one_color(raster);
  } else {
    fail("it has no alpha channel; leave out --channel alpha");
  }
}

// Whether all pixels are of one colour, and some differ in their alpha.
template <class Sample, class ColorOf, class AlphaOf>
bool is_flat_but_for_alpha(const StoredRaster& raster, ColorOf color_of, AlphaOf alpha_of) {
  const auto* first = reinterpret_cast<const Sample*>(raster.samples.data());
  const Sample* end = first + raster.size.pixels() * raster.channels;
  bool differs = false;
  for (const Sample* pixel = first; pixel != end; pixel += raster.channels) {
    if (color_of(pixel) != color_of(first)) return false;
    differs |= alpha_of(pixel) != alpha_of(first);
  }
  return differs;
}

// Whether the colour under the first transparent pixel is also that of a visible one, as with a
// black object among others.
template <class Sample, class ColorOf, class AlphaOf>
bool hides_an_object(const StoredRaster& raster, ColorOf color_of, AlphaOf alpha_of) {
  const auto* first = reinterpret_cast<const Sample*>(raster.samples.data());
  const Sample* end = first + raster.size.pixels() * raster.channels;
  const Sample* clear = first;
  while (clear != end && alpha_of(clear) != 0) clear += raster.channels;
  if (clear == end) return false;
  for (const Sample* pixel = first; pixel != end; pixel += raster.channels) {
    if (alpha_of(pixel) != 0 && color_of(pixel) == color_of(clear)) return true;
  }
  return false;
}

bool has_shape_in_alpha(const StoredRaster& raster, Content content) {
  // A mask keeps its indices apart, whatever their colours.
  if (!raster.palette_alpha.empty() && content == Content::picture) {
    std::vector<std::uint32_t> colors = palette_ids(raster);
    std::vector<std::uint8_t> alphas = raster.palette_alpha;
    colors.resize(256);
    alphas.resize(256, opaque);
    return is_flat_but_for_alpha<std::uint8_t>(
        raster, [&](const std::uint8_t* index) { return colors[*index]; },
        [&](const std::uint8_t* index) { return alphas[*index]; });
  }
  if (!has_alpha_channel(raster)) return false;
  bool has_shape = false;
  visit_samples({raster.type.bytes}, [&]<class Sample>(Sample /*type*/) {
    const int alpha = alpha_channel(raster);
    const auto color_of = [=](const Sample* pixel) {
      return std::array{pixel[0], pixel[alpha / 2], pixel[alpha - 1]};
    };
    const auto alpha_of = [=](const Sample* pixel) { return pixel[alpha]; };
    has_shape = is_flat_but_for_alpha<Sample>(raster, color_of, alpha_of) ||
                (content == Content::mask && hides_an_object<Sample>(raster, color_of, alpha_of));
  });
  return has_shape;
}

}  // namespace

void take_channel(StoredRaster& raster, Channel channel) {
  if (channel == Channel::alpha) return take_alpha(raster);
  const int color = static_cast<int>(channel) - static_cast<int>(Channel::red);
  if (raster.palette.empty()) return keep_channels(raster, raster.channels < 3 ? 0 : color, 1);
  std::vector<std::uint8_t> levels;
  for (std::size_t i = color; i < raster.palette.size(); i += 3)
    levels.push_back(raster.palette[i]);
  look_up_indices(raster, levels);
}

void choose_channels(StoredRaster& raster, Channel channel, Content content) {
  if (channel != Channel::all) {
    take_channel(raster, channel);
  } else if (has_shape_in_alpha(raster, content)) {
    raster.notices.emplace_back(
        "it has a shape that only its alpha shows, and alpha is ignored; --channel alpha reads it");
  }
}

std::vector<std::uint32_t> palette_ids(const StoredRaster& raster) {
  const std::vector<std::uint8_t>& palette = raster.palette;
  std::vector<std::uint32_t> ids;
  for (std::size_t i = 0; i + 2 < palette.size(); i += 3) {
    ids.push_back(id_of_color(palette[i], palette[i + 1], palette[i + 2]));
  }
  return ids;
}

}  // namespace kernelscope::io
