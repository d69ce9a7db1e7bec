// Move-only owners of memory, streams and events.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <memory>

#include "kernelscope/image.hpp"

namespace kernelscope::detail {

enum class Allocation : std::uint8_t { host, pinned, device };

// Uninitialised bytes, aligned to 256.
class Buffer {
 public:
  Buffer() = default;
  Buffer(Allocation where, std::size_t bytes);

  [[nodiscard]] std::byte* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return data_ ? size_ : 0; }

  template <class T>
  [[nodiscard]] T* as() const {
    return reinterpret_cast<T*>(data());
  }

 private:
  struct Release {
    Allocation where;
    void operator()(std::byte* data) const;
  };
  std::unique_ptr<std::byte, Release> data_;
  std::size_t size_ = 0;
};

// Rows that start on a cache line let every version take its fastest path.
constexpr std::size_t aligned_pitch(std::size_t row_bytes) { return (row_bytes + 127) / 128 * 128; }

// An uninitialised image with aligned rows.
template <class Pixel, Memory memory>
class Image {
 public:
  Image() = default;
  explicit Image(Size size)
      : size_(size),
        buffer_(memory == Memory::device ? Allocation::device : Allocation::host,
                pitch() * size.height) {}

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] std::size_t pitch() const { return aligned_pitch(size_.width * sizeof(Pixel)); }
  [[nodiscard]] View<Pixel, memory> view() const {
    return {buffer_.as<Pixel>(), size_.width, size_.height, pitch()};
  }

 private:
  Size size_;
  Buffer buffer_;
};

template <class Pixel>
using HostImage = Image<Pixel, Memory::host>;
template <class Pixel>
using DeviceImage = Image<Pixel, Memory::device>;

// Queues a copy to, from or within the device. Synchronise before reading a download.
void copy_rows(const void* from, std::size_t from_pitch, void* to, std::size_t to_pitch,
               std::size_t row_bytes, int rows, cudaStream_t stream);

template <class Source, Memory from_memory, class Pixel, Memory to_memory>
  requires(sizeof(Source) == sizeof(Pixel) &&
           (from_memory == Memory::device || to_memory == Memory::device))
void copy(View<Source, from_memory> from, View<Pixel, to_memory> to, cudaStream_t stream) {
  copy_rows(from.data, from.pitch, to.data, to.pitch, from.width * sizeof(Pixel), from.height,
            stream);
}

void synchronise(cudaStream_t stream);

struct DestroyHandle {
  void operator()(cudaStream_t stream) const;
  void operator()(cudaEvent_t event) const;
};

using OwnedStream = std::unique_ptr<CUstream_st, DestroyHandle>;
using OwnedEvent = std::unique_ptr<CUevent_st, DestroyHandle>;

// Does not wait for the default stream.
OwnedStream make_stream();
OwnedEvent make_event(unsigned flags = cudaEventDefault);

}  // namespace kernelscope::detail
