// Non-owning views of pixels. A view may have any width and pitch, and may start anywhere that
// its pixel type may, so a crop of a larger image is a view like any other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace kernelscope {

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr std::int64_t pixels() const { return std::int64_t{width} * height; }
  friend constexpr bool operator==(Size, Size) = default;
};

// The samples of a picture: unsigned ones of up to 8 or 16 bits, or also signed, wider and real
// ones.
enum class Depth : std::uint8_t { bits8, bits16, any };

enum class Memory : std::uint8_t { host, device };

// One channel.
template <class Pixel, Memory memory>
struct View {
  Pixel* data = nullptr;
  int width = 0;
  int height = 0;
  std::size_t pitch = 0;  // bytes from one row to the next

  [[nodiscard]] Size size() const { return {width, height}; }

  [[nodiscard]] Pixel* row(int y) const {
    using Byte = std::conditional_t<std::is_const_v<Pixel>, const std::byte, std::byte>;
    return reinterpret_cast<Pixel*>(reinterpret_cast<Byte*>(data) + y * pitch);
  }

  // The caller keeps the crop inside the view.
  [[nodiscard]] View crop(int x, int y, Size part) const {
    return {row(y) + x, part.width, part.height, pitch};
  }

  template <class Target>
    requires(std::is_same_v<Target, const Pixel> && !std::is_const_v<Pixel>)
  operator View<Target, memory>() const {
    return {data, width, height, pitch};
  }
};

template <class Pixel>
using HostView = View<Pixel, Memory::host>;
template <class Pixel>
using DeviceView = View<Pixel, Memory::device>;

enum class Channels : std::uint8_t { gray, rgb, bgr, rgba, bgra };

constexpr int channel_count(Channels channels) {
  if (channels == Channels::gray) return 1;
  return channels == Channels::rgb || channels == Channels::bgr ? 3 : 4;
}

// A picture with interleaved channels, of 8 bits unless Value is std::uint16_t.
template <Memory memory, class Value = std::uint8_t>
struct ColorView {
  const Value* data = nullptr;
  int width = 0;
  int height = 0;
  std::size_t pitch = 0;
  Channels channels = Channels::rgb;

  [[nodiscard]] Size size() const { return {width, height}; }
  [[nodiscard]] const Value* row(int y) const {
    return View<const Value, memory>{data, width, height, pitch}.row(y);
  }

  [[nodiscard]] ColorView crop(int x, int y, Size part) const {
    return {row(y) + std::ptrdiff_t{x} * channel_count(channels), part.width, part.height, pitch,
            channels};
  }
};

using HostColorView = ColorView<Memory::host>;
using DeviceColorView = ColorView<Memory::device>;

// A mask of 8-, 16- or 32-bit ids. Any View of such integers converts to it.
template <Memory memory>
struct IdView {
  const void* data = nullptr;
  int width = 0;
  int height = 0;
  std::size_t pitch = 0;
  int bytes_per_id = 1;
  bool is_signed = false;  // negative ids are background

  IdView() = default;

  template <class Id>
    requires(std::is_integral_v<Id> && sizeof(Id) <= 4)
  IdView(View<Id, memory> ids)
      : data(ids.data),
        width(ids.width),
        height(ids.height),
        pitch(ids.pitch),
        bytes_per_id(sizeof(Id)),
        is_signed(std::is_signed_v<Id>) {}

  [[nodiscard]] Size size() const { return {width, height}; }
};

using HostIdView = IdView<Memory::host>;
using DeviceIdView = IdView<Memory::device>;

}  // namespace kernelscope
