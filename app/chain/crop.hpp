// A rectangle of an image, as --crop gives one.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kernelscope/any_view.hpp"

namespace kernelscope {

struct Area {
  int x = 0;
  int y = 0;
  Size size = {};

  friend bool operator==(const Area&, const Area&) = default;
};

// WxH+X+Y. Throws an ArgumentError that says so.
Area parse_crop(std::string_view text);
std::string crop_text(const Area& crop);

// The whole image if there is no crop, or if it is empty. Throws an Error unless the crop lies
// inside it.
AnyView cropped(const AnyView& image, const std::optional<Area>& crop);

}  // namespace kernelscope
