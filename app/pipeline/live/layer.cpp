#include "app/pipeline/live/layer.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "app/io/image.hpp"

namespace kernelscope::live {
namespace {

bool is_unused(const std::shared_ptr<RasterStore>& store) { return store.use_count() == 1; }

}  // namespace

Layer make_layer(const Raster& raster, std::shared_ptr<const void> owner) {
  const auto both =
      std::make_shared<std::pair<Raster, std::shared_ptr<const void>>>(raster, std::move(owner));
  return {both, &both->first};
}

std::shared_ptr<RasterStore> LayerPool::take(Memory memory) {
  auto& stores = memory == Memory::host ? host_ : device_;
  const auto unused = std::ranges::find_if(stores, is_unused);
  if (unused != stores.end()) {
    std::atomic_thread_fence(std::memory_order_acquire);  // after its last reader
    return *unused;
  }
  return stores.emplace_back(std::make_shared<RasterStore>(
      memory == Memory::host ? detail::Allocation::host : detail::Allocation::device));
}

void LayerPool::trim() {
  std::erase_if(host_, is_unused);
  std::erase_if(device_, is_unused);
}

Layer LayerPool::copy_of(const Raster& source, Stream stream) {
  const auto store = take(source.memory);
  return make_layer(store->copy_from(source, stream), store);
}

Raster crop(const Raster& raster, int x, int y, Size size) {
  Raster part = raster;
  part.data = raster.row(y) + std::ptrdiff_t{x} * raster.pixel_bytes();
  part.size = size;
  return part;
}

Raster on_host(const Raster& raster, RasterStore& room, Stream stream) {
  if (raster.memory == Memory::host) return raster;
  room.copy_from(raster, stream);
  detail::synchronise(stream);
  return room.raster();
}

std::int64_t sample_at(const Raster& raster, int x, int y, int channel) {
  if (raster.channels == Channels::gray) return io::id_at(raster.ids<Memory::host>(), x, y);
  return raster.row(y)[std::ptrdiff_t{x} * raster.pixel_bytes() + channel];
}

}  // namespace kernelscope::live
