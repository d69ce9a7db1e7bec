// Turns the files, folders and lists that a user names into the files to read.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/error.hpp"

namespace kernelscope::io {

enum class InputKind : std::uint8_t { image, pages, video };

struct Input {
  std::string path = {};      // as given, or the given folder followed by `relative`
  std::string relative = {};  // below the given folder, to mirror in the output; else the name
  InputKind kind = InputKind::image;
  int frames = 1;          // 0 for a video, whose length only ffmpeg knows
  std::string error = {};  // known to fail, with this line; reading it reports that
  std::vector<std::uint64_t> page_offsets = {};  // so that no page is reached through the others
};

// Files stay in the order given. A folder becomes its images and videos in natural order, without
// hidden files and sidecars. Never throws for a bad input: a missing file or a folder with no
// image is an Input with an error, so that the rest of a batch goes on.
std::vector<Input> find_inputs(std::span<const std::string> paths, bool recursive = false);

// The paths in a text file, one a line or each ended by a zero byte; "-" is standard input. Throws
// a FileError.
std::vector<std::string> read_path_list(const std::string& path);

// frame_2 before frame_10, whatever the case.
bool natural_less(std::string_view a, std::string_view b);

// Whether the name ends as an image's or a video's does. Cheap, for a file browser.
bool has_media_extension(std::string_view name);

// The photos under a folder, to name the one that a mask belongs to.
class PhotoIndex {
 public:
  explicit PhotoIndex(const std::string& folder);

  // The photo's path below the folder: the one with the mask's name, whatever its extension and
  // a suffix such as _mask. Throws a FileError when there is none, or more than one.
  [[nodiscard]] std::string photo_of(const Input& mask) const;

 private:
  std::string folder_;
  std::multimap<std::string, std::string> by_stem_;
};

}  // namespace kernelscope::io
