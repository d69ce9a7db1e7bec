// Picks an encoder by extension, and brings pixels into a form that it takes.
#include "app/io/output/write.hpp"

#include <algorithm>
#include <array>

#include "app/base/fail.hpp"
#include "app/base/text.hpp"
#include "app/io/codecs/decoders.hpp"
#include "app/io/codecs/encoders.hpp"
#include "app/io/frames/folder.hpp"
#include "app/io/id_types.hpp"
#include "app/io/output/overlay.hpp"
#include "app/io/pipe.hpp"
#include "app/io/read.hpp"
#include "app/io/soft_edges.hpp"
#include "kernelscope/kernelscope.hpp"

namespace kernelscope::io {
namespace {

// PNG has it near its start and TIFF near its end. Unlike a stamp, it outlasts any copy.
constexpr std::string_view overlay_mark = "Kernelscope overlay";

struct Encoder {
  std::string_view extension;
  void (*encode)(const Samples&, OutputFile&);
  std::string_view narrow_name;  // set where samples have at most 16 bits
};

constexpr std::array<Encoder, 7> encoders = {{{".png", encode_png, "PNG"},
                                              {".pgm", encode_pnm, "PGM"},
                                              {".ppm", encode_pnm, "PPM"},
                                              {".pnm", encode_pnm, "PNM"},
                                              {".tif", encode_tiff, ""},
                                              {".tiff", encode_tiff, ""},
                                              {".npy", encode_npy, ""}}};

const Encoder* find_encoder(const std::string& path) {
  const auto* found =
      std::ranges::find(encoders, lower_case(extension_of(path)), &Encoder::extension);
  return found == encoders.end() ? nullptr : found;
}

const Encoder& encoder_for(const std::string& path) {
  if (const Encoder* encoder = find_encoder(path)) return *encoder;
  throw FileError(path,
                  "the name gives no format that can be written; end it in .png, .pgm, .ppm, "
                  ".tif or .npy");
}

std::string encode(const std::string& path, const Encoder& encoder, Samples samples,
                   WriteOptions options) {
  if (samples.size.width <= 0 || samples.size.height <= 0) fail("the image has no pixels");
  if (options.is_overlay) samples.software = overlay_mark;
  samples.is_array = options.is_array;
  options.syncs = false;
  OutputFile out(path, options);
  encoder.encode(samples, out);
  return out.commit();
}

Samples samples_in(const AnyView& image) {
  const Number whole = is_signed(image.sample) ? Number::signed_integer : Number::unsigned_integer;
  return {image.data,
          image.size,
          image.pitch,
          channel_count(image.channels),
          {bytes_of(image.sample), is_real(image.sample) ? Number::real : whole}};
}

Picture in_gray(const AnyView& picture) {
  Picture gray;
  gray.reshape(picture.size, Channels::gray);
  Gray(gray.size, {.version = "reference"})(picture, gray.view());
  return gray;
}

// Ids as big-endian 16-bit samples, repeated for each channel.
template <class Id>
Buffer narrow_ids(HostView<const Id> ids, int channels, std::string_view format,
                  std::string_view advice) {
  Buffer narrow;
  narrow.resize(ids.size().pixels() * channels * 2);
  auto* out = reinterpret_cast<std::uint16_t*>(narrow.data());
  Id low = 0;
  Id high = 0;
  for (int y = 0; y < ids.height; ++y) {
    const Id* row = ids.row(y);
    for (int x = 0; x < ids.width; ++x) {
      low = std::min(low, row[x]);
      high = std::max(high, row[x]);
      out = std::fill_n(out, channels, __builtin_bswap16(static_cast<std::uint16_t>(row[x])));
    }
  }
  if (low != 0) fail("negative ids do not fit a {}; {}", format, advice);
  if (const std::int64_t largest = +high; largest > 65535) {
    fail("{} labels do not fit a 16-bit {}; {}", largest, format, advice);
  }
  return narrow;
}

bool can_be_read(const std::string& path) try {
  read_picture(path);
  return true;
} catch (const FileError&) {
  return false;
}

bool is_soft(const AnyView& gray) {
  if (is_real(gray.sample)) return true;
  Buffer samples;
  StoredRaster raster(samples, gray.size.pixels());
  raster.size = gray.size;
  raster.type = samples_in(gray).type;
  samples.resize(raster.pitch() * gray.size.height);
  for (int y = 0; y < gray.size.height; ++y)
    std::copy_n(gray.row(y), raster.pitch(), raster.row(y));
  return has_soft_edges(raster);
}

}  // namespace

bool is_image_output(const std::string& path) { return find_encoder(path) != nullptr; }

void check_image_output(const std::string& path) { encoder_for(path); }

bool holds_picture(const std::string& path) try {
  if (is_pipe(path)) return false;
  InputFile file(path);
  return detect_format(file) != Format::unknown ||
         (has_media_extension(path) && file.peek(0, 512).find('\0') != std::string_view::npos);
} catch (const Error&) {
  return false;  // there is no such file, or writing will say what is wrong with it
}

bool is_overlay(const std::string& path) {
  constexpr std::size_t near = 256;
  InputFile file(path);
  for (const std::uint64_t start : {std::uint64_t{0}, file.size() - std::min(file.size(), near)}) {
    if (file.peek(start, near).find(overlay_mark) != std::string_view::npos) return true;
  }
  return read_intact_stamp(path).value_or(Stamp{}).is_overlay;
}

bool may_be_photo(const std::string& path, const AnyView& result) {
  if (read_stamp(path) || !holds_picture(path) || is_overlay(path)) return false;
  try {
    const Mask earlier = read_mask(path);
    if (earlier.coding.kind != IdCoding::Kind::number) return true;
    if (!earlier.facts.looks_like_picture) return false;
  } catch (const FileError&) {
    // It cannot hold ids, so it is a picture unless it is damaged.
    if (!can_be_read(path)) return false;
  }
  return !is_soft(result);
}

std::string write_picture(const std::string& path, const AnyView& picture,
                          const WriteOptions& options) {
  if (picture.sample == Sample::u16 && picture.channels == Channels::gray)
    return write_ids(path, picture.ids<Memory::host>(), options);
  return naming_errors(path, [&] {
    const Encoder& encoder = encoder_for(path);
    if (picture.sample != Sample::u8) {
      if (encoder.narrow_name.empty()) return encode(path, encoder, samples_in(picture), options);
      fail("a {} cannot hold {} values; {}", encoder.narrow_name,
           is_real(picture.sample)     ? "real"
           : is_signed(picture.sample) ? "signed"
                                       : "such wide",
           options.wide_advice);
    }
    const int channels = channel_count(picture.channels);
    const bool blue_first = picture.channels == Channels::bgr || picture.channels == Channels::bgra;
    Picture converted;
    if (channels > 1 && encoder.extension == ".pgm") {
      converted = in_gray(picture);
    } else if (blue_first || (channels == 1 && encoder.extension == ".ppm") ||
               (channels == 4 && encoder.encode == encode_pnm)) {
      converted = make_canvas(picture);
    }
    return encode(path, encoder,
                  samples_in(converted.pixels.size() > 0 ? converted.view() : picture), options);
  });
}

std::string write_ids(const std::string& path, HostIdView ids, const WriteOptions& options) {
  if (ids.bytes_per_id == 1 && !ids.is_signed) return write_picture(path, ids, options);
  return naming_errors(path, [&] {
    const Encoder& encoder = encoder_for(path);
    if (encoder.narrow_name.empty()) return encode(path, encoder, samples_in(ids), options);
    const int channels = encoder.extension == ".ppm" ? 3 : 1;
    const Buffer narrow = visit_ids(ids, [&](auto typed) {
      return narrow_ids(typed, channels, encoder.narrow_name, options.wide_advice);
    });
    const std::size_t pitch = std::size_t{2} * channels * ids.width;
    return encode(path, encoder, {narrow.data(), ids.size(), pitch, channels, {2}}, options);
  });
}

}  // namespace kernelscope::io
