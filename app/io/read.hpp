// Reads one image file, as a picture or as a mask. The content decides the format.
// Every function may be called from many threads at once, and throws a FileError.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "app/io/error.hpp"
#include "app/io/image.hpp"

namespace kernelscope::io {

// The stored values that become 0 and 255. `low` is below `high`.
struct Range {
  double low = 0;
  double high = 255;

  friend bool operator==(const Range&, const Range&) = default;
};

// How a colour file holds ids. `automatic` is `gray`, with a notice, when every pixel is gray.
enum class IdColors : std::uint8_t { automatic, rgb, gray };

inline constexpr std::int64_t default_max_pixels = std::int64_t{1} << 30;

// Messages name these as --range, --ids and --max-pixels.
struct ReadOptions {
  std::optional<Range> range = {};
  IdColors ids = IdColors::automatic;
  std::int64_t max_pixels = default_max_pixels;

  friend bool operator==(const ReadOptions&, const ReadOptions&) = default;
};

// Of a multi-page TIFF these read the first page; sequence.hpp reads them all, and video.
Picture read_picture(const std::string& path, const ReadOptions& options = {});
Mask read_mask(const std::string& path, const ReadOptions& options = {});

enum class Content : std::uint8_t { picture, mask };

// What the file most likely is, from its format and its pixels. A video is pictures.
Content guess_content(const std::string& path, const ReadOptions& options = {});

}  // namespace kernelscope::io
