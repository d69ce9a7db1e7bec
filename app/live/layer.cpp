#include "app/live/layer.hpp"

#include <algorithm>
#include <utility>

namespace kernelscope::live {
namespace {

bool is_unused(const std::shared_ptr<AnyImage>& store) { return store.use_count() == 1; }

}  // namespace

Layer make_layer(const AnyView& image, std::shared_ptr<const void> owner) {
  const auto both =
      std::make_shared<std::pair<AnyView, std::shared_ptr<const void>>>(image, std::move(owner));
  return {both, &both->first};
}

std::shared_ptr<AnyImage> LayerPool::take(Memory memory) {
  auto& stores = memory == Memory::host ? host_ : device_;
  const auto unused = std::ranges::find_if(stores, is_unused);
  if (unused != stores.end()) {
    // Reading a count orders nothing. Dropping a reference does, so this follows the last reader.
    std::shared_ptr(*unused).reset();
    return *unused;
  }
  return stores.emplace_back(std::make_shared<AnyImage>(allocation_in(memory)));
}

void LayerPool::trim() {
  std::erase_if(host_, is_unused);
  std::erase_if(device_, is_unused);
}

Layer LayerPool::copy_of(const AnyView& source, Stream stream) {
  const auto store = take(source.memory);
  return make_layer(store->copy_from(source, stream), store);
}

AnyView on_host(const AnyView& image, AnyImage& room, Stream stream) {
  if (image.memory == Memory::host) return image;
  room.copy_from(image, stream);
  synchronise(stream);
  return room.view();
}

}  // namespace kernelscope::live
