// Stored numbers to ids of at most 32 bits.
#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <span>
#include <type_traits>
#include <utility>

#include "app/base/fail.hpp"
#include "app/io/channels.hpp"
#include "app/io/interpret.hpp"
#include "app/io/soft_edges.hpp"

namespace kernelscope::io {
namespace {

bool is_black(const StoredRaster& raster) {
  const std::uint8_t* pixel = raster.samples.data();
  for (std::int64_t i = 0; i < raster.size.pixels(); ++i, pixel += raster.pixel_bytes()) {
    if (std::any_of(pixel, pixel + raster.type.bytes, std::identity())) return false;
  }
  return true;
}

template <class Sample>
std::uint32_t color_byte(Sample value) {
  if constexpr (!std::is_same_v<Sample, std::uint8_t>) {
    const auto real = static_cast<double>(value);
    if (std::isnan(real)) return 0;
    if (real < 0 || real > 255 || real != std::trunc(real)) {
      fail(
          "a colour-coded mask needs channels from 0 to 255, but one is {}; name one with "
          "--channel, or for a stack add --planes frames",
          real);
    }
  }
  return static_cast<std::uint8_t>(value);
}

template <class Sample>
void merge_colors(StoredRaster& raster) {
  const std::size_t step = raster.channels;
  convert_rows<Sample, std::uint32_t>(
      raster, 1, {4}, [=](const Sample* in, std::uint32_t* out, std::size_t width) {
        for (std::size_t x = 0; x < width; ++x, in += step) {
          out[x] = id_of_color(color_byte(in[0]), color_byte(in[1]), color_byte(in[2]));
        }
      });
}

bool takes_gray_values(StoredRaster& raster, IdColors ids,
                       const std::function<std::string()>& colored_frame) {
  if (ids == IdColors::rgb) return false;
  if (!is_all_gray(raster)) {
    if (ids == IdColors::gray) fail("it has pixels that are not gray; read it with --ids rgb");
    return false;
  }
  if (ids == IdColors::gray || is_black(raster)) return true;
  const std::string colored = colored_frame ? colored_frame() : "";
  raster.notices.push_back(
      fmt::format("every pixel of this colour file is gray, {}; --ids rgb|gray settles it",
                  colored.empty() ? "so the gray values are its ids"
                                  : "but it is read by colour, as " + printable(colored) + " is"));
  return colored.empty();
}

IdCoding reduce_to_one_channel(StoredRaster& raster, IdColors ids,
                               const std::function<std::string()>& colored_frame) {
  if (!raster.palette.empty() && ids == IdColors::rgb) {
    look_up_indices(raster, palette_ids(raster));
    return {IdCoding::Kind::color};
  }
  if (raster.palette.empty() && raster.channels > 2 &&
      !takes_gray_values(raster, ids, colored_frame)) {
    visit_samples(raster.type,
                  [&]<class Sample>(Sample /*type*/) { merge_colors<Sample>(raster); });
    return {IdCoding::Kind::color};
  }
  keep_channels(raster, 0, 1);
  if (raster.palette.empty()) return {};
  return {IdCoding::Kind::index, palette_ids(raster)};
}

// NaN becomes negative, which is background whichever id is.
template <class Sample>
Sample number_or_background(Sample value) {
  if constexpr (std::is_floating_point_v<Sample>) return std::isnan(value) ? -1 : value;
  return value;
}

// 64-bit integers and reals to 32 bits: signed if that keeps a negative apart from id 0.
template <class Sample>
void narrow(StoredRaster& raster) {
  const auto* samples = reinterpret_cast<const Sample*>(raster.samples.data());
  Sample low = 0;
  Sample high = 0;
  for (std::int64_t i = 0; i < raster.size.pixels(); ++i) {
    const Sample value = number_or_background(samples[i]);
    if constexpr (std::is_floating_point_v<Sample>) {
      if (value != std::trunc(value)) {
        fail("{} at column {}, row {} is not a whole number, so it is no id; for a picture use {}",
             value, i % raster.size.width, i / raster.size.width, threshold_advice(raster));
      }
    }
    low = std::min(low, value);
    high = std::max(high, value);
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
          const Sample id = std::max(number_or_background(in[x]), least);
          out[x] = static_cast<std::uint32_t>(static_cast<std::int64_t>(id));
        }
      });
}

IdCoding reduce_to_ids(StoredRaster& raster, IdColors ids,
                       const std::function<std::string()>& colored_frame) {
  if (!raster.without_ids.empty()) {
    fail("{} cannot hold ids; use {}, or make the mask again as PNG", raster.without_ids,
         threshold_advice(raster));
  }
  if (raster.channels > 4) {
    fail("it has {} channels; --planes frames reads each as a mask", raster.channels);
  }
  IdCoding coding = reduce_to_one_channel(raster, ids, colored_frame);
  visit_samples(raster.type, [&]<class Sample>(Sample /*type*/) {
    if constexpr (sizeof(Sample) == 8 || std::is_floating_point_v<Sample>) narrow<Sample>(raster);
  });
  return coding;
}

template <class Id>
std::span<const Id> samples_of(const StoredRaster& raster) {
  return {reinterpret_cast<const Id*>(raster.samples.data()), raster.samples.size() / sizeof(Id)};
}

IdVariety variety_of(const StoredRaster& ids, IdCoding::Kind kind) {
  IdVariety variety = IdVariety::black_and_white;
  visit_samples(ids.type, [&]<class Id>(Id /*type*/) {
    if constexpr (std::is_integral_v<Id> && sizeof(Id) <= 4) {
      Id only = 0;
      for (int y = 0; y < ids.size.height && variety != IdVariety::several; ++y) {
        const auto row =
            samples_of<Id>(ids).subspan(std::size_t{1} * y * ids.size.width, ids.size.width);
        if (only <= 0) only = std::reduce(row.begin(), row.end(), only, std::ranges::max);
        std::uint8_t has_others = 0;
        for (const Id id : row) has_others |= (id > 0) & (id != only);
        if (has_others != 0) variety = IdVariety::several;
      }
      const std::int64_t white = kind == IdCoding::Kind::color ? id_of_color(255, 255, 255)
                                 : ids.white != 255            ? ids.white
                                                               : std::numeric_limits<Id>::max();
      if (variety != IdVariety::several && only > 1 && only != white) variety = IdVariety::one;
    }
  });
  return variety;
}

bool has_background(const StoredRaster& ids) {
  bool found = false;
  visit_samples(ids.type, [&]<class Id>(Id /*type*/) {
    found = std::ranges::any_of(samples_of<Id>(ids), [](Id id) { return id <= 0; });
  });
  return found;
}

// A palette of which only black and white are in use goes by those colours, and any other by its
// indices. Returns whether its colours make a picture.
bool settle_palette(StoredRaster& raster) {
  Buffer samples;
  StoredRaster colors(samples, raster.max_pixels);
  static_cast<RasterFacts&>(colors) = raster;
  samples.resize(raster.samples.size());
  std::memcpy(samples.data(), raster.samples.data(), samples.size());
  look_up_indices(colors, palette_ids(raster));
  const auto is_black_or_white = [](std::uint32_t color) {
    return color == 0 || color == id_of_color(255, 255, 255);
  };
  if (std::ranges::all_of(samples_of<std::uint32_t>(colors), is_black_or_white))
    take_channel(raster, Channel::red);
  return has_soft_edges(colors);
}

// Anything that is not plainly a mask is a picture here, whatever else keeps it from holding ids.
IdCoding reduce_to_foreground_ids(StoredRaster& raster) {
  try {
    const bool has_soft_colors = !raster.palette.empty() && settle_palette(raster);
    const bool is_gray = raster.channels < 3 || is_all_gray(raster);
    IdCoding coding = reduce_to_ids(raster, is_gray ? IdColors::gray : IdColors::rgb, {});
    if (!has_soft_colors && (coding.kind == IdCoding::Kind::index || !has_soft_edges(raster)) &&
        (has_background(raster) || variety_of(raster, coding.kind) != IdVariety::several)) {
      return coding;
    }
  } catch (const Error&) {
    // As below.
  }
  fail(
      "this is a picture, and no level was given to cut it at; add --threshold otsu, or a level "
      "such as --threshold 127");
}

bool has_turned_photo(const std::string& photo) try {
  return !photo.empty() && read_picture_header(photo).is_turned;
} catch (const FileError&) {
  return false;  // whoever needs its pixels reports that
}

void settle_orientation(StoredRaster& raster, MaskUse use, const std::string& photo, Mask& mask) {
  mask.facts.has_orientation_tag = raster.is_turned();
  // A threshold's input is upright, whether it is a picture or a mask.
  mask.facts.is_turned =
      raster.is_turned() && (use == MaskUse::foreground || has_turned_photo(photo));
  if (mask.facts.is_turned) apply_orientation(raster);
  if (!raster.is_turned()) return;
  raster.notices.emplace_back(
      "its orientation tag is ignored, as a mask is turned only with a photo that has one too");
}

}  // namespace

bool has_colored_ids(const StoredRaster& raster) {
  return raster.without_ids.empty() && raster.palette.empty() &&
         (raster.channels == 3 || raster.channels == 4) && !is_all_gray(raster);
}

void interpret(StoredRaster& raster, const ReadOptions& options, Mask& mask,
               const std::string& photo, const std::function<std::string()>& colored_frame) {
  mask.facts = {};
  mask.ignores_display = raster.zero_is_white;
  if (raster.palette.empty()) mask.facts.white = raster.white;
  if (raster.colors_are_for_display && options.ids != IdColors::rgb) raster.palette.clear();
  mask.choice = choose_channels(raster, options, Content::mask, photo);
  if (options.mask_use == MaskUse::foreground) {
    mask.coding = reduce_to_foreground_ids(raster);
  } else {
    // Hardly any picture is stored in these ways.
    const bool is_surely_ids =
        !raster.palette.empty() ||
        (raster.channels == 1 && raster.type.bytes >= 4 && raster.type.number != Number::real);
    mask.coding = reduce_to_ids(raster, options.ids, colored_frame);
    mask.facts.looks_like_picture = !is_surely_ids && has_soft_edges(raster);
  }
  if (mask.facts.looks_like_picture && options.mask_use == MaskUse::ids_unless_picture) {
    fail(
        "its edges are soft, as a picture's are; {} finds its objects, and --from ids reads each "
        "of its values as an id",
        threshold_advice(raster));
  }
  if (raster.no_data > 0) {
    raster.notices.push_back(fmt::format(
        "the file says that {0} means no data; --ignore {0} leaves it out", *raster.no_data));
  }
  settle_orientation(raster, options.mask_use, photo, mask);
  mask.facts.variety = variety_of(raster, mask.coding.kind);
  mask.size = raster.size;
  mask.bytes_per_id = raster.type.bytes;
  mask.is_signed = raster.type.number == Number::signed_integer;
  mask.notices = std::move(raster.notices);
}

}  // namespace kernelscope::io
