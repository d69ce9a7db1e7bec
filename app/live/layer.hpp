// Pixels that one thread has finished with and others may read, in either memory.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "kernelscope/resources.hpp"

namespace kernelscope::live {

// Never changes, so a texture made from it stays right for as long as the pointer is the same.
using Layer = std::shared_ptr<const AnyView>;

Layer make_layer(const AnyView& image, std::shared_ptr<const void> owner);

// Reuses the memory of layers that nobody holds any more. Freeing device memory waits for the GPU,
// so it is left to the pool's own thread.
class LayerPool {
 public:
  std::shared_ptr<AnyImage> take(Memory memory);

  // Queues a copy. Wait for the stream before sharing it.
  Layer copy_of(const AnyView& source, Stream stream);

  // Frees what nobody holds.
  void trim();

 private:
  std::vector<std::shared_ptr<AnyImage>> host_;
  std::vector<std::shared_ptr<AnyImage>> device_;
};

// The image itself if it is on the host, or else a finished copy in `room`.
AnyView on_host(const AnyView& image, AnyImage& room, Stream stream);

}  // namespace kernelscope::live
