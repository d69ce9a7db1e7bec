// Pixels that one thread has finished with and others may read, in either memory.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "app/pipeline/raster.hpp"

namespace kernelscope::live {

using pipeline::Raster;
using pipeline::RasterStore;

// Never changes, so a texture made from it stays right for as long as the pointer is the same.
using Layer = std::shared_ptr<const Raster>;

Layer make_layer(const Raster& raster, std::shared_ptr<const void> owner);

// Reuses the memory of layers that nobody holds any more. Freeing device memory waits for the GPU,
// so it is left to the pool's own thread.
class LayerPool {
 public:
  std::shared_ptr<RasterStore> take(Memory memory);

  // Queues a copy. Wait for the stream before sharing it.
  Layer copy_of(const Raster& source, Stream stream);

  // Frees what nobody holds.
  void trim();

 private:
  std::vector<std::shared_ptr<RasterStore>> host_;
  std::vector<std::shared_ptr<RasterStore>> device_;
};

Raster crop(const Raster& raster, int x, int y, Size size);

// The raster itself if it is on the host, or else a finished copy in `room`.
Raster on_host(const Raster& raster, RasterStore& room, Stream stream);

// One sample of a host raster, with its sign.
std::int64_t sample_at(const Raster& raster, int x, int y, int channel = 0);

}  // namespace kernelscope::live
