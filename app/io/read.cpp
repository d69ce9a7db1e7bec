// Reads one image file.
#include "app/io/read.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "app/base/fail.hpp"
#include "app/io/channels.hpp"
#include "app/io/codecs/decoders.hpp"
#include "app/io/frames/still_decoder.hpp"
#include "app/io/interpret.hpp"
#include "app/io/pipe.hpp"

namespace kernelscope::io {
namespace {

Input with_frames(Input input, Content content, const ReadOptions& options) {
  find_frames(input, content, options);
  if (!input.error.empty()) throw FileError(input.error);
  return input;
}

template <class Image>
Image read_image(const std::string& path, const ReadOptions& options, const std::string& photo) {
  const Input input = with_frames({.path = path}, content_of<Image>, options);
  return naming_errors(input.path, [&] {
    Image image;
    StoredRaster raster(image.pixels, options.max_pixels);
    StillDecoder().decode(input, 0, raster);
    interpret(raster, options, image, photo);
    image.notices.insert(image.notices.end(), input.notices.begin(), input.notices.end());
    if (input.frames > 1) {
      image.notices.push_back(fmt::format("only the first of its {} frames is read", input.frames));
    }
    return image;
  });
}

// A mask's rows are long runs that meet sharply. A photo's runs are short, and so are those at
// the smoothed edges of a drawing.
bool is_made_of_runs(const StoredRaster& raster) {
  const std::size_t bytes = raster.pixel_bytes();
  const std::size_t row_step = std::max(1, raster.size.height / 256);
  std::int64_t pixels = 0;
  std::int64_t changes = 0;
  std::int64_t lone_pixels = 0;
  for (std::size_t y = 0; y < static_cast<std::size_t>(raster.size.height); y += row_step) {
    const std::uint8_t* pixel = raster.row(y);
    bool changed_before = false;
    for (int x = 1; x < raster.size.width; ++x, pixel += bytes) {
      const bool changed = std::memcmp(pixel, pixel + bytes, bytes) != 0;
      changes += changed ? 1 : 0;
      lone_pixels += changed && changed_before ? 1 : 0;
      changed_before = changed;
    }
    pixels += raster.size.width;
  }
  return 4 * changes <= pixels && 4 * lone_pixels <= changes;
}

}  // namespace

Picture read_picture(const std::string& path, const ReadOptions& options,
                     const std::string& photo) {
  return read_image<Picture>(path, options, photo);
}

Mask read_mask(const std::string& path, const ReadOptions& options, const std::string& photo) {
  return read_image<Mask>(path, options, photo);
}

AnyImage read_values(const std::string& path, Content content) {
  const ReadOptions options;
  const Input input = with_frames({.path = path}, Content::picture, options);
  return naming_errors(input.path, [&] {
    if (input.frames > 1 || input.kind == InputKind::video)
      fail("it has several frames or planes; it must be one image, of 1, 3 or 4 channels");
    Buffer samples;
    StoredRaster raster(samples, options.max_pixels);
    StillDecoder().decode(input, 0, raster);
    if (content == Content::mask) raster.palette.clear();
    AnyImage values;
    values.copy_from(stored_values(raster));
    return values;
  });
}

PictureHeader read_picture_header(const std::string& path) {
  return naming_errors(path, [&] {
    Buffer samples;
    StoredRaster raster(samples, std::numeric_limits<std::int64_t>::max());
    raster.header_is_enough = true;
    InputFile source(path);
    decode(source, raster);
    const auto [width, height] = raster.size;
    const bool lies_on_its_side = raster.is_turned() && raster.orientation >= 5;
    return PictureHeader{lies_on_its_side ? Size{height, width} : raster.size, raster.is_turned()};
  });
}

bool has_several_channels(const std::string& path) {
  const Input input = with_frames({.path = path}, Content::picture, {.is_measured = true});
  return input.kind == InputKind::video || input.stack.channel_count > 1 ||
         read_picture(path, {.is_measured = true}).channels != Channels::gray;
}

Content guess_content(const std::string& path, const ReadOptions& options) {
  return guess_content(Input{.path = path}, options);
}

Content guess_content(Input input, const ReadOptions& options) {
  if (is_pipe(input.source())) return Content::picture;
  input = with_frames(std::move(input), Content::mask, options);
  return naming_errors(input.path, [&] {
    InputFile source(input.source());
    const Format format = detect_format(source);
    if (format == Format::jpeg || format == Format::video) return Content::picture;
    Buffer samples;
    StoredRaster raster(samples, options.max_pixels);
    StillDecoder().decode(input, 0, raster);
    if (options.channel != Channel::all && !options.shares_channel)
      take_channel(raster, options.channel);
    const bool is_mask = raster.without_ids.empty() && raster.channels <= 4 &&
                         is_made_of_runs(raster) &&
                         (raster.type.number != Number::real ||
                          !deep_spread(raster).value_or(Spread{}).is_fractional);
    return is_mask ? Content::mask : Content::picture;
  });
}

}  // namespace kernelscope::io
