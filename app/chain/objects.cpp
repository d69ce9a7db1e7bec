#include "app/chain/objects.hpp"

#include <algorithm>
#include <numeric>

#include "app/io/image.hpp"

namespace kernelscope {

Objects::Objects(const Findings& findings, bool has_intensity, const std::optional<Area>& crop)
    : boxes(findings.boxes), measures(findings.measures()), has_intensity(has_intensity) {
  const auto [left, top, size] = crop.value_or(Area{});
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    Box& box = boxes[i];
    box = moved(box, left, top);
    pixel_ids.push_back(box.id);
    if (measures.empty()) continue;
    Measures& object = measures[i];
    object.box = box;
    object.centroid_x += left;
    object.centroid_y += top;
  }
}

void Objects::measure_channel(const AnyView& ids, std::optional<std::uint32_t> background,
                              const AnyView& intensity) {
  AnyOperator measure(Operation::measure, ids.size, {.version = "cpu"},
                      std::max<std::size_t>(boxes.size(), 1));
  measure(ids, intensity, {},
          Values(Operation::measure).set("background", background ? *background : no_number));
  std::vector<Intensity>& own = channels.emplace_back();
  for (const Measures& object : measure.download().measures())
    own.push_back({object.min, object.max, object.mean, object.sum, object.std});
}

void Objects::name_regions(const AnyView& labels, const AnyView& mask,
                           const std::optional<Area>& crop) {
  const auto [left, top, size] = crop.value_or(Area{});
  for (Box& box : boxes) {
    const int y = box.y0 - top;
    const std::uint32_t* row = labels.view<const std::uint32_t, Memory::host>().row(y);
    const auto x = std::find(row + box.x0 - left, row + box.x1 - left, box.id) - row;
    box.id =
        static_cast<std::uint32_t>(io::id_at(mask.ids<Memory::host>(), static_cast<int>(x), y));
  }
  for (std::size_t i = 0; i < measures.size(); ++i) measures[i].box = boxes[i];
  std::vector<std::uint32_t> rows(boxes.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, {}, [&](std::uint32_t row) { return boxes[row].id; });
  reorder(rows);
}

void Objects::number_regions() {
  for (std::size_t i = 0; i < boxes.size(); ++i) boxes[i].id = pixel_ids[i];
  for (std::size_t i = 0; i < measures.size(); ++i) measures[i].box = boxes[i];
}

void Objects::keep_if(const std::function<bool(const Box&)>& is_wanted) {
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < boxes.size(); ++row) {
    if (is_wanted(boxes[row])) rows.push_back(row);
  }
  if (rows.size() < boxes.size()) reorder(rows);
}

void Objects::reorder(const std::vector<std::uint32_t>& rows) {
  const auto take = [&]<class Cell>(std::vector<Cell>& column) {
    if (column.empty()) return;
    std::vector<Cell> taken(rows.size());
    std::ranges::transform(rows, taken.begin(), [&](std::uint32_t row) { return column[row]; });
    column = std::move(taken);
  };
  take(boxes);
  take(pixel_ids);
  take(measures);
  for (std::vector<Intensity>& channel : channels) take(channel);
}

io::FrameBoxes Objects::rows(Size whole) const {
  return {.size = whole,
          .boxes = boxes,
          .measures = measures,
          .has_intensity = has_intensity,
          .channels = channels,
          .position = position,
          .pixel_size = pixel_size};
}

}  // namespace kernelscope
