// Where the frames of an image file lie.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/io/read.hpp"

namespace kernelscope::io {

struct Page {
  std::uint64_t offset = 0;             // of its header; 0 for the file's first
  std::uint64_t slice = 0;              // among the images that share that header
  std::optional<int> channel = {};      // if only this one is meant
  bool colors_are_for_display = false;  // as ImageJ's and OME's colour tables are

  // Where the pixels of several frames are interleaved, decoding gives all `parts` of them, one
  // below another. This page is the one at `part`.
  std::uint32_t parts = 1;
  std::uint32_t part = 0;
};

struct StackShape {
  int pages_per_frame = 1;       // above 1, they are that frame's channels
  bool frames_lie_last = false;  // the frames are interleaved, as a pixel's channels are
  bool pages_are_parts = false;  // of what the file stores as one image or array
  bool has_a_choice = false;     // --planes or the content could change the frames
};

struct Stack : StackShape {
  std::vector<Page> pages = {};  // empty for a file that is simply one image
};

// What finding a file's pages goes by, and what it has to say.
struct StackSearch {
  // Settles whether planes are frames. Unless an option does, they are what is `usual`, and a
  // notice names the option if they are `in_doubt`.
  bool takes_as_frames(Planes usual, bool in_doubt);

  void say(const std::string& notice);

  Content content = Content::picture;
  ReadOptions options = {};
  Stack stack = {};
  std::vector<std::string> notices = {};
};

}  // namespace kernelscope::io
