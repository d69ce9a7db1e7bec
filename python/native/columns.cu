#include <algorithm>
#include <cub/device/device_merge_sort.cuh>

#include "gpu/device/each_pixel.cuh"
#include "gpu/measure/measures.hpp"
#include "kernelscope/device.hpp"
#include "python/native/columns.hpp"

namespace kernelscope::python {
namespace {

using namespace detail;

struct RowKey {
  u32 image;
  u32 id;
  u32 row;
};

struct ByImageAndId {
  KERNELSCOPE_HOST_DEVICE bool operator()(const RowKey& a, const RowKey& b) const {
    return a.image != b.image ? a.image < b.image : a.id < b.id;
  }
};

constexpr u32 past_the_end = ~0U;

struct MakeKeys {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 /*image*/, u32 row, int /*y*/) const {
    const bool exists = row < *rows.count && *rows.count <= rows.capacity;
    keys[row] = exists
                    ? RowKey{rows.images != nullptr ? rows.images[row] : 0, rows.boxes[row].id, row}
                    : RowKey{past_the_end, 0, 0};
  }

  Rows rows;
  RowKey* keys;
};

struct WriteRow {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 /*image*/, u32 row, int /*y*/) const {
    if (row == 0)
      *columns.count = spoiled != nullptr && *spoiled != 0 ? std::int64_t{-1} : *rows.count;
    if (row >= columns.length) return;
    const RowKey key = keys[row];
    const bool exists = key.image != past_the_end;
    Measures object;
    if (exists) object.box = rows.boxes[key.row];
    if (exists && rows.sums != nullptr)
      object = measure::derive_measures(object.box, rows.sums[key.row]);
    if (exists && intensities != nullptr) measure::set_intensity(object, intensities[key.row]);
    const Box& box = object.box;
    const auto as_whole = [](double value) {
      return std::fabs(value) < 0x1p63 ? static_cast<std::int64_t>(value) : 0;
    };
    const std::int64_t whole[] = {key.image,
                                  box.id,
                                  box.x0,
                                  box.y0,
                                  box.x1,
                                  box.y1,
                                  box.width(),
                                  box.height(),
                                  box.area,
                                  as_whole(object.min),
                                  as_whole(object.max)};
    const double real[] = {object.centroid_x, object.centroid_y,  object.diameter,
                           object.perimeter,  object.major_axis,  object.minor_axis,
                           object.angle,      object.circularity, object.min,
                           object.max,        object.mean,        object.sum,
                           object.std};
    static_assert(std::size(whole) == whole_columns.size() &&
                  std::size(real) == real_columns.size());
    const std::size_t length = columns.length;
    for (int i = 0; i < columns.counts.whole; ++i)
      columns.whole[i * length + row] = exists ? whole[i] : 0;
    for (int i = 0; i < columns.counts.real; ++i) columns.real[i * length + row] = real[i];
  }

  Rows rows;
  const Intensity* intensities;
  const u32* spoiled;
  const RowKey* keys;
  Columns columns;
};

void sort_keys(RowKey* keys, u32 count, const Place& place) {
  if (!place.on_gpu()) return std::sort(keys, keys + count, ByImageAndId{});
  std::size_t bytes = 0;
  const auto sort = [&](void* scratch) {
    check_cuda(
        cub::DeviceMergeSort::SortKeys(scratch, bytes, keys, count, ByImageAndId{}, place.stream),
        "sorting a table");
  };
  sort(nullptr);
  sort(place.allocate(bytes).data());
}

}  // namespace

void write_columns(const Rows& rows, const Intensity* intensities, const u32* spoiled,
                   const Columns& columns, const Place& place) {
  const Buffer keys = place.allocate(columns.length * sizeof(RowKey));
  const Size all{std::max<int>(columns.length, 1), 1};
  if (columns.length > 0) {
    each_pixel("keys", place.memory(), all, place.context(1), MakeKeys{rows, keys.as<RowKey>()});
    sort_keys(keys.as<RowKey>(), columns.length, place);
  }
  each_pixel("columns", place.memory(), all, place.context(1),
             WriteRow{rows, intensities, spoiled, keys.as<RowKey>(), columns});
}

}  // namespace kernelscope::python
