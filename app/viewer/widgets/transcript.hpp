// A record of one frame's controls and words, for scripts that drive the window from outside.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace kernelscope::viewer {

struct Transcript {
  struct Place {
    float left = 0;
    float top = 0;
    float right = 0;
    float bottom = 0;
  };
  std::map<std::string, Place, std::less<>> controls;
  std::vector<std::string> texts;
  std::vector<std::string> clipped;  // texts that were cut short, and panels that had to scroll
  std::string scope;    // while a step's controls are drawn, each also goes by "Blur Size"
  std::string focused;  // the control that the keys go to
};

}  // namespace kernelscope::viewer
