#include "kernelscope/resources.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "gpu/runtime/check.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope {
namespace {

using detail::concat;
using detail::dismiss;

constexpr std::size_t buffer_alignment = 256;

// CUDA aligns every allocation to 256 bytes.
class CudaMemory : public std::pmr::memory_resource {
 public:
  explicit CudaMemory(bool pinned) : pinned_(pinned) {}

 private:
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    void* data = nullptr;
    check_cuda(pinned_ ? cudaMallocHost(&data, bytes) : cudaMalloc(&data, bytes),
               concat("allocating ", (bytes + 999'999) / 1'000'000, " MB",
                      pinned_ ? " of pinned memory" : ""));
    return data;
  }

  void do_deallocate(void* data, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    dismiss(pinned_ ? cudaFreeHost(data) : cudaFree(data));
  }

  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  bool pinned_;
};

// The heap, with huge pages for large images. On pages of 4 KiB a row spans two or more, and a
// stencil on the CPU waits for their addresses to be translated.
class HostMemory : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    void* const data = std::pmr::new_delete_resource()->allocate(bytes, alignment);
    void* first = data;
    // It is only advice, so a refusal changes nothing.
    if (std::align(huge_page, huge_page, first, bytes) != nullptr)
      madvise(first, bytes / huge_page * huge_page, MADV_HUGEPAGE);
    return data;
  }

  void do_deallocate(void* data, std::size_t bytes, std::size_t alignment) override {
    std::pmr::new_delete_resource()->deallocate(data, bytes, alignment);
  }

  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

void copy_rows(const AnyView& from, const AnyView& to, std::size_t rows, Stream stream) {
  const std::size_t bytes = from.row_bytes();
  if (from.memory == Memory::host && to.memory == Memory::host) {
    for (std::size_t y = 0; y < rows; ++y) {
      std::memcpy(to.row(0) + y * to.pitch, from.row(0) + y * from.pitch, bytes);
    }
    return;
  }
  check_cuda(from.pitch == bytes && to.pitch == bytes
                 ? cudaMemcpyAsync(to.data, from.data, bytes * rows, cudaMemcpyDefault, stream)
                 : cudaMemcpy2DAsync(to.data, to.pitch, from.data, from.pitch, bytes, rows,
                                     cudaMemcpyDefault, stream),
             "copying an image");
}

}  // namespace

std::pmr::memory_resource* allocator_of(Allocation where) {
  // Never destroyed, as a static Buffer may outlive any static here.
  static auto* const pinned = new CudaMemory(true);
  static auto* const device = new CudaMemory(false);
  static auto* const host = new HostMemory;
  if (where == Allocation::host) return host;
  return where == Allocation::pinned ? pinned : device;
}

Buffer::Buffer(std::pmr::memory_resource* allocator, std::size_t bytes)
    : data_(bytes == 0 ? nullptr
                       : static_cast<std::byte*>(allocator->allocate(bytes, buffer_alignment)),
            Release{allocator, bytes}) {}

void Buffer::Release::operator()(std::byte* data) const {
  allocator->deallocate(data, bytes, buffer_alignment);
}

const AnyView& AnyImage::reshape(const AnyView& like) {
  const bool on_device = where_ == Allocation::device;
  AnyView shaped = like;
  shaped.memory = on_device ? Memory::device : Memory::host;
  shaped.pitch = on_device ? aligned_pitch(like.row_bytes()) : like.row_bytes();
  shaped.stride = shaped.pitch * shaped.size.height;

  // One huge image must not hold its memory for ever, but small change is not worth a call.
  constexpr std::size_t small_bytes = std::size_t{32} << 20;
  const std::size_t bytes = shaped.stride * shaped.count;
  if (bytes > buffer_.size() || buffer_.size() > std::max(small_bytes, 8 * bytes)) {
    view_ = {};
    buffer_ = {};  // first, so that the two are never held at once
    buffer_ = Buffer(where_, bytes);
  }
  shaped.data = buffer_.data();
  return view_ = shaped;
}

const AnyView& AnyImage::copy_from(const AnyView& source, Stream stream) {
  copy_pixels(source, reshape(source), stream);
  return view_;
}

void copy_pixels(const AnyView& from, const AnyView& to, Stream stream) {
  if (from.size != to.size || from.pixel_bytes() != to.pixel_bytes() || from.count != to.count) {
    throw ArgumentError("a copy needs two views of one size, type and count");
  }
  const auto is_one_tall_image = [](const AnyView& view) {
    return view.stride == view.pitch * view.size.height;
  };
  const std::size_t rows = from.size.height;
  if (from.count > 1 && is_one_tall_image(from) && is_one_tall_image(to))
    return copy_rows(from, to, rows * from.count, stream);
  for (int index = 0; index < from.count; ++index) {
    copy_rows(from.image(index), to.image(index), rows, stream);
  }
}

void DestroyStream::operator()(Stream stream) const { dismiss(cudaStreamDestroy(stream)); }

OwnedStream make_stream() {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return OwnedStream(stream);
}

void synchronise(Stream stream) {
  check_cuda(cudaStreamSynchronize(stream), "waiting for the GPU");
}

}  // namespace kernelscope
