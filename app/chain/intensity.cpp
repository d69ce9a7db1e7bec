#include "app/chain/intensity.hpp"

#include <fmt/format.h>

#include "kernelscope/kernelscope.hpp"

namespace kernelscope {

io::Picture read_photo(const std::string& path, Size mask, const io::ReadOptions& options,
                       std::string_view lost) {
  io::Picture photo = io::read_picture(path, {.range = options.range,
                                              .max_pixels = options.max_pixels,
                                              .keeps_depth = options.keeps_depth,
                                              .is_measured = options.keeps_depth});
  if (photo.size == mask) return photo;
  throw FileError(path,
                  fmt::format("the photo is {}x{} and its mask {}x{}, so there is no {}",
                              photo.size.width, photo.size.height, mask.width, mask.height, lost));
}

AnyImage intensity_of(const io::Picture& photo) {
  AnyImage intensity;
  if (const AnyView stored = photo.stored_view(); !stored.empty()) {
    intensity.copy_from(stored);
  } else {
    Gray(photo.size, {.version = "cpu"})(
        photo.view(), intensity.reshape(AnyView(photo.size)).view<std::uint8_t, Memory::host>());
  }
  return intensity;
}

}  // namespace kernelscope
