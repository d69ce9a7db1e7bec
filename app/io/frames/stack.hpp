// Where the frames of an image file lie.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/io/pixel_size.hpp"
#include "app/io/read.hpp"

namespace kernelscope::io {

// Along the axes that a file names.
struct Position {
  int t = 0;
  int z = 0;
  int c = 0;  // from 1, as --channel counts; 0 where a frame joins the channels
};

struct Page {
  std::uint64_t offset = 0;             // of its header; 0 for the file's first
  std::uint64_t slice = 0;              // among the images that share that header
  std::optional<int> channel = {};      // if only this one is meant
  bool colors_are_for_display = false;  // as ImageJ's and OME's colour tables are
  bool is_offset = false;  // its 16 bits are a signed value plus 32,768, as ImageJ stores one
  Position position = {};
  std::size_t place = 0;  // among the file's pages

  // Where the pixels of several frames are interleaved, decoding gives all `parts` of them, one
  // below another. This page is the one at `part`.
  std::uint32_t parts = 1;
  std::uint32_t part = 0;
};

struct StackShape {
  int pages_per_frame = 1;          // above 1, they are that frame's channels
  bool frames_lie_last = false;     // the frames are interleaved, as a pixel's channels are
  bool pages_are_parts = false;     // of what the file stores as one image or array
  bool has_a_choice = false;        // --planes or the content could change the frames
  bool has_chosen_channel = false;  // the frames are the pages of that channel alone
  bool is_repeated = false;  // its one image is every frame, as a mask is over a stack of photos
  int channel_count = 1;     // that the file names, each of which has its own pages
  std::optional<Position> lengths = {};  // of the axes, where it names them
  std::optional<PixelSize> pixel_size = {};
};

struct Stack : StackShape {
  std::vector<Page> pages = {};  // empty for a file that is simply one image
  // With several channels: all the file's pages, and how far apart those of one picture lie.
  std::vector<Page> all_pages = {};
  std::size_t channel_stride = 0;

  [[nodiscard]] const Page& first_page_of(int frame) const {
    return pages.at(is_repeated ? 0 : std::size_t{1} * frame * pages_per_frame);
  }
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
