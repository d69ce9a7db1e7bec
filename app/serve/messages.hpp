// What a page tells the window. Each message is a JSON array that starts with its name, and
// positions are in the screen's own pixels.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "kernelscope/image.hpp"

namespace kernelscope::serve {

inline constexpr std::size_t longest_message = 65536;
inline constexpr int longest_page_side = 8192;

struct Pointer {  // ["pointer", x, y]
  float x = 0;
  float y = 0;
};

struct Button {   // ["button", which, is_down]
  int which = 0;  // left, right, middle
  bool is_down = false;
};

struct Wheel {  // ["wheel", left, up], in notches
  float left = 0;
  float up = 0;
};

struct Key {         // ["key", name, is_down]
  std::string name;  // Dear ImGui's, or Ctrl, Shift or Alt
  bool is_down = false;
};

struct Text {  // ["text", typed]
  std::string typed;
};

struct Resize {  // ["resize", width, height, density]
  Size size;
  float density = 1;
};

struct Open {  // ["open", upload...]
  std::vector<std::size_t> uploads;
};

struct Leave {};    // ["leave"]: the pointer has left the page
struct Release {};  // ["release"]: no key or button is held any more
struct Drawn {};    // ["drawn"]: the last frame is on show, so another may come

using Message =
    std::variant<Pointer, Button, Wheel, Key, Text, Resize, Open, Leave, Release, Drawn>;

// Throws an Error that names what is wrong with it.
Message parse_message(std::string_view text);

}  // namespace kernelscope::serve
