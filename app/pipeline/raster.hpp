// A view of pixels whose type and memory are known only at run time, and room to keep some.
#pragma once

#include <cstddef>
#include <cstdint>

#include "gpu/runtime/resources.hpp"
#include "kernelscope/kernelscope.hpp"

namespace kernelscope::pipeline {

// A picture, a mask or a stage's output. Every view of the library converts to it.
struct Raster {
  const void* data = nullptr;
  Size size = {};
  std::size_t pitch = 0;
  Memory memory = Memory::host;
  Channels channels = Channels::gray;
  int sample_bytes = 1;  // more only for ids and labels
  bool is_signed = false;

  Raster() = default;

  template <Memory where>
  Raster(ColorView<where> picture)
      : data(picture.data),
        size(picture.size()),
        pitch(picture.pitch),
        memory(where),
        channels(picture.channels) {}

  template <Memory where>
  Raster(IdView<where> ids)
      : data(ids.data),
        size(ids.size()),
        pitch(ids.pitch),
        memory(where),
        sample_bytes(ids.bytes_per_id),
        is_signed(ids.is_signed) {}

  template <class Pixel, Memory where>
  Raster(View<Pixel, where> view) : Raster(IdView<where>(view)) {}

  [[nodiscard]] bool empty() const { return data == nullptr; }
  [[nodiscard]] int pixel_bytes() const { return sample_bytes * bytes_per_pixel(channels); }
  [[nodiscard]] std::size_t row_bytes() const {
    return static_cast<std::size_t>(size.width) * pixel_bytes();
  }
  [[nodiscard]] const std::uint8_t* row(int y) const {
    return static_cast<const std::uint8_t*>(data) + y * pitch;
  }

  // The caller has checked the memory and the type.
  template <class Pixel, Memory where>
  [[nodiscard]] View<const Pixel, where> view() const {
    return {static_cast<const Pixel*>(data), size.width, size.height, pitch};
  }

  template <Memory where>
  [[nodiscard]] ColorView<where> picture() const {
    return {row(0), size.width, size.height, pitch, channels};
  }

  template <Memory where>
  [[nodiscard]] IdView<where> ids() const {
    IdView<where> result = view<std::uint8_t, where>();
    result.bytes_per_id = sample_bytes;
    result.is_signed = is_signed;
    return result;
  }
};

// Owns one raster at a time, and allocates only when the next does not suit its buffer.
class RasterStore {
 public:
  explicit RasterStore(detail::Allocation where = detail::Allocation::host) : where_(where) {}

  // Uninitialised pixels of `like`'s size and type. Device rows are aligned, host rows packed.
  const Raster& reshape(const Raster& like);

  // A copy that involves the device is only queued.
  const Raster& copy_from(const Raster& source, Stream stream = nullptr);

  [[nodiscard]] const Raster& raster() const { return raster_; }
  [[nodiscard]] std::uint8_t* row(int y) const {
    return buffer_.as<std::uint8_t>() + y * raster_.pitch;
  }

 private:
  detail::Allocation where_;
  detail::Buffer buffer_;
  Raster raster_;
};

}  // namespace kernelscope::pipeline
