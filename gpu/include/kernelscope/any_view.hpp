// A view whose type and memory are known only at run time. Every typed view converts to it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernelscope/image.hpp"

namespace kernelscope {

// The type of one channel of a pixel, or of a table's column. More may follow.
enum class Sample : std::uint8_t { u8, i8, u16, i16, u32, i32, u64, f16, bf16, f32, f64 };

int bytes_of(Sample sample);
bool is_signed(Sample sample);  // an integer with a sign
bool is_real(Sample sample);

constexpr Depth depth_of(Sample sample) {
  if (sample == Sample::u8) return Depth::bits8;
  return sample == Sample::u16 ? Depth::bits16 : Depth::any;
}

template <class Value>
  requires(std::is_floating_point_v<Value> || sizeof(Value) <= 4)
constexpr Sample sample_of() {
  constexpr bool has_sign = std::is_signed_v<Value>;
  if (std::is_floating_point_v<Value>) return sizeof(Value) == 4 ? Sample::f32 : Sample::f64;
  if (sizeof(Value) == 1) return has_sign ? Sample::i8 : Sample::u8;
  if (sizeof(Value) == 2) return has_sign ? Sample::i16 : Sample::u16;
  return has_sign ? Sample::i32 : Sample::u32;
}

// Throws an ArgumentError unless `bytes` is 1, 2 or 4.
Sample integer_sample(int bytes, bool is_signed = false);

// One image, or a batch of equal-sized ones. The library writes only to a call's output.
struct AnyView {
  void* data = nullptr;
  Size size = {};
  std::size_t pitch = 0;  // bytes from one row to the next
  Memory memory = Memory::host;
  Channels channels = Channels::gray;
  Sample sample = Sample::u8;
  int count = 1;           // images
  std::size_t stride = 0;  // bytes from one image to the next

  AnyView() = default;

  // The shape of an image that has no memory yet.
  explicit AnyView(Size size, Sample sample = Sample::u8) : size(size), sample(sample) {}

  template <Memory where, class Value>
  AnyView(ColorView<where, Value> picture)
      : AnyView(
            View<const Value, where>{picture.data, picture.width, picture.height, picture.pitch}) {
    channels = picture.channels;
  }

  template <Memory where>
  AnyView(IdView<where> ids)
      : data(const_cast<void*>(ids.data)),
        size(ids.size()),
        pitch(ids.pitch),
        memory(where),
        sample(integer_sample(ids.bytes_per_id, ids.is_signed)) {}

  template <class Pixel, Memory where>
  AnyView(View<Pixel, where> view)
      : data(const_cast<std::remove_const_t<Pixel>*>(view.data)),
        size(view.size()),
        pitch(view.pitch),
        memory(where),
        sample(sample_of<Pixel>()) {}

  [[nodiscard]] bool empty() const { return data == nullptr; }
  [[nodiscard]] std::int64_t pixels() const { return size.pixels() * count; }
  [[nodiscard]] int pixel_bytes() const { return bytes_of(sample) * channel_count(channels); }
  [[nodiscard]] std::size_t row_bytes() const {
    return static_cast<std::size_t>(size.width) * pixel_bytes();
  }
  [[nodiscard]] std::uint8_t* row(int y) const {
    return static_cast<std::uint8_t*>(data) + y * pitch;
  }

  // The caller keeps all of these inside the view.
  [[nodiscard]] AnyView crop(int x, int y, Size part) const {
    AnyView cropped = *this;
    cropped.data = row(y) + std::ptrdiff_t{x} * pixel_bytes();
    cropped.size = part;
    return cropped;
  }
  [[nodiscard]] AnyView image(int index) const { return images(index, 1); }
  [[nodiscard]] AnyView images(int first, int how_many) const {
    AnyView some = *this;
    some.data = row(0) + first * stride;
    some.count = how_many;
    return some;
  }

  // The first image as a typed view. The caller has checked the memory and the type.
  template <class Pixel, Memory where>
  [[nodiscard]] View<Pixel, where> view() const {
    return {static_cast<Pixel*>(data), size.width, size.height, pitch};
  }
  template <Memory where>
  [[nodiscard]] ColorView<where> picture() const {
    return {row(0), size.width, size.height, pitch, channels};
  }
  template <Memory where>
  [[nodiscard]] IdView<where> ids() const {
    IdView<where> typed = view<std::uint8_t, where>();
    typed.bytes_per_id = bytes_of(sample);
    typed.is_signed = is_signed(sample);
    return typed;
  }
};

}  // namespace kernelscope
