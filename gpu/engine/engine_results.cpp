// What an Engine's last call gave beside images, where it lies and on the host.
#include <algorithm>
#include <bit>
#include <utility>

#include "gpu/engine/engine.hpp"
#include "gpu/runtime/check.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail {
namespace {

// A large column comes several times sooner through pinned memory, which is slow to allocate.
constexpr std::size_t least_staged_bytes = 512 << 10;

void sort_by_image_and_id(Findings& found) {
  const auto key_of = [&](u32 row) { return u64{found.images[row]} << 32 | found.boxes[row].id; };
  const auto rows = static_cast<u32>(found.boxes.size());
  // The tuned versions leave small ids in order.
  u32 in_order = 1;
  while (in_order < rows && key_of(in_order - 1) < key_of(in_order)) ++in_order;
  if (in_order >= rows) return;
  std::vector<std::pair<u64, u32>> order(rows);
  for (u32 row = 0; row < rows; ++row) order[row] = {key_of(row), row};
  std::ranges::sort(order, {}, &std::pair<u64, u32>::first);
  const auto reorder = [&](auto& column) {
    const auto unsorted = column;
    for (std::size_t i = 0; i < column.size(); ++i) column[i] = unsorted[order[i].second];
  };
  reorder(found.boxes);
  reorder(found.images);
  reorder(found.sums);
  reorder(found.intensities);
}

}  // namespace

Table Engine::table() const {
  if (!has_table()) return {};
  const Box& first = *rows().boxes;
  const bool has_images = rows().images != nullptr;
  Table table{{{"image", Sample::u32, has_images ? rows().images : image_zero_,
                has_images ? sizeof(u32) : 0},
               {"id", Sample::u32, &first.id, sizeof first},
               {"x0", Sample::i32, &first.x0, sizeof first},
               {"y0", Sample::i32, &first.y0, sizeof first},
               {"x1", Sample::i32, &first.x1, sizeof first},
               {"y1", Sample::i32, &first.y1, sizeof first},
               {"area", Sample::u32, &first.area, sizeof first}},
              rows().capacity,
              rows().count};
  if (const Sums* sums = rows().sums) {
    for (const auto& [name, total] : {std::pair{"x", &sums->x},
                                      {"y", &sums->y},
                                      {"xx", &sums->xx},
                                      {"yy", &sums->yy},
                                      {"xy", &sums->xy},
                                      {"sides", &sums->sides},
                                      {"corners", &sums->corners},
                                      {"intensity", &sums->intensity},
                                      {"squares", &sums->squares}}) {
      table.columns.push_back({name, Sample::u64, total, sizeof(Sums)});
    }
    table.columns.push_back({"min", Sample::u32, &sums->min, sizeof(Sums)});
    table.columns.push_back({"max", Sample::u32, &sums->max, sizeof(Sums)});
  }
  return table;
}

Findings Engine::download(Stream stream) const {
  const OnDevice on_device(device());
  const auto fetch = [&]<class T>(const T* from, std::size_t count) -> std::vector<T> {
    if (!version().on_gpu() || count == 0) return {from, from + count};
    const std::size_t bytes = count * sizeof(T);
    const auto copy_to = [&](T* to) {
      check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream),
                 "downloading results");
      synchronise(stream);
    };
    if (bytes < least_staged_bytes) {
      std::vector<T> fetched(count);
      copy_to(fetched.data());
      return fetched;
    }
    if (staging_.size() < bytes) staging_ = Buffer(Allocation::pinned, std::bit_ceil(bytes));
    copy_to(staging_.as<T>());
    return {staging_.as<T>(), staging_.as<T>() + count};
  };
  Findings found{.figures = fetch(figures(), images_run_ * description_.figures.size())};
  if (!has_table()) {
    if (version().on_gpu() && found.figures.empty()) synchronise(stream);
    return found;
  }
  const u32 count = fetch(rows().count, 1).front();
  if (count > rows().capacity) {
    throw CapacityError(
        concat(name_of(version().operation), ": there are at least ", count,
               " ids and the capacity is ", rows().capacity, "; make an object with a larger one"),
        count);
  }
  found.boxes = fetch(rows().boxes, count);
  found.images = rows().images != nullptr ? fetch(rows().images, count) : std::vector<u32>(count);
  if (rows().sums != nullptr) found.sums = fetch(rows().sums, count);
  if (intensities() != nullptr) found.intensities = fetch(intensities(), count);
  sort_by_image_and_id(found);
  return found;
}

}  // namespace kernelscope::detail
