#include "app/chain/crop.hpp"

#include <fmt/format.h>

#include <charconv>
#include <utility>

#include "kernelscope/error.hpp"

namespace kernelscope {

Area parse_crop(std::string_view text) {
  Area crop;
  const char* next = text.begin();
  const auto take = [&](std::string_view before, int& number, int least) {
    if (!before.empty()) {
      if (next == text.end() || before.find(*next) == std::string_view::npos) return false;
      ++next;
    }
    const auto [end, error] = std::from_chars(next, text.end(), number);
    next = end;
    return error == std::errc{} && number >= least;
  };
  if (take("", crop.size.width, 1) && take("xX", crop.size.height, 1) && take("+", crop.x, 0) &&
      take("+", crop.y, 0) && next == text.end()) {
    return crop;
  }
  throw ArgumentError(fmt::format(
      "'{}' is not allowed; it must be WxH+X+Y, a size and its top left corner, as in 200x100+40+0",
      text));
}

std::string crop_text(const Area& crop) {
  return fmt::format("{}x{}+{}+{}", crop.size.width, crop.size.height, crop.x, crop.y);
}

AnyView cropped(const AnyView& image, const std::optional<Area>& crop) {
  if (!crop || image.empty()) return image;
  if (crop->size.width > image.size.width - crop->x ||
      crop->size.height > image.size.height - crop->y) {
    throw Error(fmt::format("the crop {} does not lie inside this image of {}x{}", crop_text(*crop),
                            image.size.width, image.size.height));
  }
  return image.crop(crop->x, crop->y, crop->size);
}

}  // namespace kernelscope
