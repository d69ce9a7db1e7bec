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

enum class Channel : std::uint8_t { all, red, green, blue, alpha };
inline constexpr std::array<std::string_view, 5> channel_names = {"all", "red", "green", "blue",
                                                                  "alpha"};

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
  bool keeps_depth = false;  // a picture then has its extent, and may have its stored values
  bool is_measured = false;  // as a mask's photo is, so white-is-zero changes no value
  MaskUse mask_use = MaskUse::ids;

  friend bool operator==(const ReadOptions&, const ReadOptions&) = default;
};

// Of many frames these read the first, with a notice; sequence.hpp reads them all, and video.
Picture read_picture(const std::string& path, const ReadOptions& options = {});
Mask read_mask(const std::string& path, const ReadOptions& options = {},
               const std::string& photo = "");

struct PictureHeader {
  Size size;       // upright
  bool is_turned;  // or mirrored, by an orientation tag
};

// It decodes the pixels only in formats where that is quick.
PictureHeader read_picture_header(const std::string& path);

// What the file most likely is, from its format and its pixels. A video is pictures, and so is a
// pipe that has not been copied, which a look would use up.
struct Input;
Content guess_content(Input input, const ReadOptions& options);
Content guess_content(const std::string& path, const ReadOptions& options = {});

}  // namespace kernelscope::io
