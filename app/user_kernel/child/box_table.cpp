#include "app/user_kernel/child/box_table.hpp"

#include <algorithm>

#include "kernelscope/device.hpp"

namespace kernelscope::user_kernel {

BoxTable::BoxTable(std::uint32_t size, Stream stream)
    : size_(size),
      stream_(stream),
      slots_(Allocation::device, (size + 1) * sizeof(Slot)),
      empty_slots_(Allocation::device, slots_.size()) {
  const std::vector<Slot> empty(size + 1);
  copy(empty.data(), empty_slots_.data());
  synchronise(stream_);
}

void BoxTable::copy(const void* from, void* to) const {
  check_cuda(cudaMemcpyAsync(to, from, slots_.size(), cudaMemcpyDefault, stream_),
             "copying the table");
}

void BoxTable::enqueue_clear() const { copy(empty_slots_.data(), slots_.data()); }

std::optional<std::vector<Box>> BoxTable::download() const {
  std::vector<Slot> slots(size_ + 1);
  copy(slots_.data(), slots.data());
  synchronise(stream_);
  if (slots.back().key != 0) return std::nullopt;

  std::vector<Box> boxes;
  for (const auto& [key, bounds] : slots) {
    if (key == 0) continue;
    boxes.push_back({static_cast<std::uint32_t>(key - 1), bounds.x0, bounds.y0, bounds.x1,
                     bounds.y1, bounds.area});
  }
  if (boxes.size() > size_ / 2) return std::nullopt;
  std::ranges::sort(boxes, {}, &Box::id);
  return boxes;
}

}  // namespace kernelscope::user_kernel
