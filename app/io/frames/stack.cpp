// Whether planes are colours or frames.
#include "app/io/frames/stack.hpp"

#include <algorithm>

namespace kernelscope::io {

bool StackSearch::takes_as_frames(Planes usual, bool in_doubt) {
  stack.has_a_choice = true;
  if (options.planes != Planes::automatic) return options.planes == Planes::frames;
  if (options.channel != Channel::all) return false;
  if (content == Content::mask && options.ids != IdColors::automatic) return false;
  if (in_doubt) {
    say(usual == Planes::frames
            ? "its planes are read as frames; if they are colours, add --planes color"
            : "its planes are read as the channels of one image; if they are frames, add "
              "--planes frames");
  }
  return usual == Planes::frames;
}

void StackSearch::say(const std::string& notice) {
  if (std::ranges::find(notices, notice) == notices.end()) notices.push_back(notice);
}

}  // namespace kernelscope::io
