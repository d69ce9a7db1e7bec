// One channel of stored pixels, and the alpha that is otherwise ignored.
#include "app/io/channels.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "app/base/fail.hpp"

namespace kernelscope::io {
namespace {

constexpr std::uint8_t opaque = 255;
constexpr std::array<std::string_view, 4> channel_names = {"red", "green", "blue", "alpha"};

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

template <class Sample>
bool has_only_gray(const StoredRaster& raster) {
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

// A file that is gray leaves the channel to its photo, and so does a palette if the photo has any.
bool is_channel_of_photo(const StoredRaster& raster, const ReadOptions& options,
                         const std::string& photo) {
  if (!options.shares_channel || photo.empty() || number_of(options.channel) == 0) return false;
  const bool is_in_color = raster.palette.empty() && raster.channels > 2 && !is_all_gray(raster);
  if (!is_in_color && !raster.is_chosen_channel && raster.palette.empty()) return true;
  if (!has_several_channels(photo)) return false;
  if (raster.is_chosen_channel || (is_in_color && options.ids != IdColors::rgb)) {
    fail(
        "both it and its photo have several channels, so --channel could mean either; {}save one "
        "of the two as a single channel",
        is_in_color ? "if its colours are ids, add --ids rgb, and otherwise " : "");
  }
  return true;
}

}  // namespace

Channel parse_channel(std::string_view text) {
  const auto* const name = std::ranges::find(channel_names, text);
  if (name != channel_names.end()) return static_cast<Channel>(name - channel_names.begin() + 1);
  int number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (end == text.end() && number >= 1 && number <= number_of(Channel::last))
    return numbered_channel(number);
  throw ArgumentError(fmt::format("'{}' is not allowed; it must be a number from 1, or one of {}",
                                  text, fmt::join(channel_names, ", ")));
}

std::string to_text(Channel channel) {
  if (channel > Channel::alpha) return std::to_string(number_of(channel));
  return std::string(channel_names.at(static_cast<std::size_t>(channel) - 1));
}

bool is_all_gray(const StoredRaster& raster) {
  bool is_gray = false;
  visit_samples({raster.type.bytes},
                [&]<class Sample>(Sample /*type*/) { is_gray = has_only_gray<Sample>(raster); });
  return is_gray;
}

void require_channel(Channel channel, int count) {
  if (number_of(channel) <= count) return;
  fail("it has {}, so --channel {} names none",
       count == 1 ? "one channel" : fmt::format("{} channels", count), to_text(channel));
}

void take_channel(StoredRaster& raster, Channel channel) {
  if (channel == Channel::alpha) return take_alpha(raster);
  if (raster.is_chosen_channel) return;
  const int color = number_of(channel) - 1;
  const int count = raster.palette.empty() ? raster.channels : 3;
  const bool is_gray_color = channel < Channel::alpha && count < 3;
  if (!is_gray_color) require_channel(channel, count);
  if (raster.palette.empty()) return keep_channels(raster, is_gray_color ? 0 : color, 1);
  std::vector<std::uint8_t> levels;
  for (std::size_t i = color; i < raster.palette.size(); i += 3)
    levels.push_back(raster.palette[i]);
  look_up_indices(raster, levels);
}

ChannelFacts choose_channels(StoredRaster& raster, const ReadOptions& options, Content content,
                             const std::string& photo) {
  const ChannelFacts facts{
      raster.palette.empty() ? raster.channels : 3,
      options.channel != Channel::all && !is_channel_of_photo(raster, options, photo)};
  if (facts.is_taken) {
    take_channel(raster, options.channel);
  } else if (has_shape_in_alpha(raster, content)) {
    raster.notices.emplace_back(
        "it has a shape that only its alpha shows, and alpha is ignored; --channel alpha reads it");
  }
  return facts;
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
