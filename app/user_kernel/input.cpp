#include "app/user_kernel/input.hpp"

#include <algorithm>

#include "kernelscope/resources.hpp"

namespace kernelscope::user_kernel {
namespace {

void recolour(const AnyView& from, const AnyView& to) {
  const int from_bytes = from.pixel_bytes();
  const int to_bytes = to.pixel_bytes();
  const bool blue_first = from.channels == Channels::bgr || from.channels == Channels::bgra;
  const int green = from_bytes > 1 ? 1 : 0;
  const int red = blue_first ? 2 : 0;
  const int blue = 2 * green - red;
  for (int y = 0; y < from.size.height; ++y) {
    const std::uint8_t* pixel = from.row(y);
    std::uint8_t* place = to.row(y);
    for (int x = 0; x < from.size.width; ++x, pixel += from_bytes, place += to_bytes) {
      place[0] = pixel[red];
      place[1] = pixel[green];
      place[2] = pixel[blue];
      if (to_bytes == 4) place[3] = from_bytes == 4 ? pixel[3] : 255;
    }
  }
}

template <class Id>
void widen(const AnyView& from, const AnyView& to) {
  for (int y = 0; y < from.size.height; ++y) {
    std::copy_n(reinterpret_cast<const Id*>(from.row(y)), from.size.width,
                reinterpret_cast<std::int32_t*>(to.row(y)));
  }
}

}  // namespace

void convert_input(const AnyView& from, const AnyView& to, Stream stream) {
  const bool is_copy = from.channels == to.channels && from.pixel_bytes() == to.pixel_bytes();
  AnyImage downloaded;
  if (is_copy) {
    AnyView same = to;
    same.sample = from.sample;
    copy_pixels(from, same, stream);
  } else if (from.memory == Memory::device) {
    downloaded.copy_from(from, stream);
  }
  if (from.memory == Memory::device) synchronise(stream);
  if (is_copy) return;

  const AnyView source = from.memory == Memory::device ? downloaded.view() : from;
  if (to.channels != Channels::gray) {
    recolour(source, to);
  } else if (source.pixel_bytes() == 1) {
    is_signed(source.sample) ? widen<std::int8_t>(source, to) : widen<std::uint8_t>(source, to);
  } else {
    is_signed(source.sample) ? widen<std::int16_t>(source, to) : widen<std::uint16_t>(source, to);
  }
}

}  // namespace kernelscope::user_kernel
