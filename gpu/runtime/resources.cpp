#include "gpu/runtime/resources.hpp"

#include <new>

#include "gpu/runtime/check.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail {
namespace {

constexpr std::align_val_t host_alignment{256};

std::byte* allocate(Allocation where, std::size_t bytes) {
  if (bytes == 0) return nullptr;
  if (where == Allocation::host) {
    return static_cast<std::byte*>(::operator new(bytes, host_alignment));
  }
  void* data = nullptr;
  const bool pinned = where == Allocation::pinned;
  const cudaError_t status = pinned ? cudaMallocHost(&data, bytes) : cudaMalloc(&data, bytes);
  if (status != cudaSuccess) {
    throw_gpu_error(status, concat("allocating ", (bytes + 999'999) / 1'000'000, " MB",
                                   pinned ? " of pinned memory" : ""));
  }
  return static_cast<std::byte*>(data);
}

// A destructor cannot throw, and releasing fails only after an error that was already reported
// or while the process exits.
void dismiss(cudaError_t status) {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
}

}  // namespace

Buffer::Buffer(Allocation where, std::size_t bytes)
    : data_(allocate(where, bytes), Release{where}), size_(bytes) {}

void Buffer::Release::operator()(std::byte* data) const {
  if (where == Allocation::host) {
    ::operator delete(data, host_alignment);
  } else {
    dismiss(where == Allocation::pinned ? cudaFreeHost(data) : cudaFree(data));
  }
}

void copy_rows(const void* from, std::size_t from_pitch, void* to, std::size_t to_pitch,
               std::size_t row_bytes, int rows, cudaStream_t stream) {
  const bool contiguous = from_pitch == row_bytes && to_pitch == row_bytes;
  check(contiguous ? cudaMemcpyAsync(to, from, row_bytes * rows, cudaMemcpyDefault, stream)
                   : cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, row_bytes, rows,
                                       cudaMemcpyDefault, stream),
        "copying an image");
}

void synchronise(cudaStream_t stream) {
  check(cudaStreamSynchronize(stream), "waiting for the GPU");
}

void DestroyHandle::operator()(cudaStream_t stream) const { dismiss(cudaStreamDestroy(stream)); }
void DestroyHandle::operator()(cudaEvent_t event) const { dismiss(cudaEventDestroy(event)); }

OwnedStream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return OwnedStream(stream);
}

OwnedEvent make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "creating an event");
  return OwnedEvent(event);
}

}  // namespace kernelscope::detail
