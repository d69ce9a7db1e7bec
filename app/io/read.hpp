// Reads one image file, as a picture or as a mask. The content decides the format.
// Every function may be called from many threads at once, and throws a FileError.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "app/base/error.hpp"
#include "app/io/image.hpp"

namespace kernelscope::io {

// How a colour file holds ids. `automatic` is `gray`, with a notice, when every pixel of every
// colour file in the run is gray. Only `rgb` reads a palette's colours in place of its indices.
enum class IdColors : std::uint8_t { automatic, rgb, gray };
inline constexpr std::array<std::string_view, 3> id_colors_names = {"automatic", "rgb", "gray"};

// The values after `alpha` are channels by number, from 1.
enum class Channel : std::uint16_t { all, red, green, blue, alpha, last = UINT16_MAX };

constexpr Channel numbered_channel(int number) {
  return static_cast<Channel>(static_cast<int>(Channel::alpha) + number);
}

// From 1, which is also red's. It is 0 for all and for alpha.
constexpr int number_of(Channel channel) {
  const int place = static_cast<int>(channel);
  return channel < Channel::alpha ? place : place - static_cast<int>(Channel::alpha);
}

// A colour's name, "alpha" or a number. Throws an ArgumentError that says so.
Channel parse_channel(std::string_view text);
std::string to_text(Channel channel);

// How a deep picture comes to 8 bits where no range is given. The mapping is its file's own.
enum class ToBytes : std::uint8_t {
  never,
  by_percentiles,  // for a chain that needs 8 bits
  by_full_range    // from 0 to the greatest value, which is what the levels of old presets mean
};
inline constexpr std::string_view full_range_name = "full";

// What the planes of an array or a TIFF are, where they could be either.
enum class Planes : std::uint8_t { automatic, frames, color };
inline constexpr std::array<std::string_view, 3> planes_names = {"automatic", "frames", "color"};

enum class Content : std::uint8_t { picture, mask };

// What a file that is read as a mask is wanted for.
enum class MaskUse : std::uint8_t {
  ids,                 // the user has said that it holds ids
  ids_unless_picture,  // nobody has, so a picture is refused
  foreground           // for a threshold that was given no level; a picture is refused too
};

inline constexpr std::int64_t default_max_pixels = std::int64_t{1} << 30;

// Messages name these as --range, --ids, --max-pixels, --channel and --planes.
struct ReadOptions {
  std::optional<Range> range = {};
  IdColors ids = IdColors::automatic;
  std::int64_t max_pixels = default_max_pixels;
  Channel channel = Channel::all;
  Planes planes = Planes::automatic;
  ToBytes to_bytes = ToBytes::never;
  // As a mask's photo is. White-is-zero then changes no value, and channels are never frames.
  bool is_measured = false;
  bool shares_channel = false;  // the file's photo is measured, so the channel may be the photo's
  MaskUse mask_use = MaskUse::ids;

  friend bool operator==(const ReadOptions&, const ReadOptions&) = default;
};

// Of many frames these read the first, with a notice; sequence.hpp reads them all, and video.
Picture read_picture(const std::string& path, const ReadOptions& options = {},
                     const std::string& photo = "");
Mask read_mask(const std::string& path, const ReadOptions& options = {},
               const std::string& photo = "");

// One image or array with the very numbers that its file stores, upright, in 1, 3 or 4 channels. A
// palette gives its colours unless ids are wanted.
AnyImage read_values(const std::string& path, Content content = Content::picture);

struct PictureHeader {
  Size size;       // upright
  bool is_turned;  // or mirrored, by an orientation tag
};

// It decodes the pixels only in formats where that is quick.
PictureHeader read_picture_header(const std::string& path);

// Whether --channel could mean anything for it.
bool has_several_channels(const std::string& path);

// What the file most likely is, from its format and its pixels. A video is pictures, and so is a
// pipe that has not been copied, which a look would use up.
struct Input;
Content guess_content(Input input, const ReadOptions& options);
Content guess_content(const std::string& path, const ReadOptions& options = {});

}  // namespace kernelscope::io
