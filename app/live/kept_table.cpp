#include "app/live/kept_table.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/io/id_types.hpp"

namespace kernelscope::live {
namespace {

std::vector<std::uint32_t> count_areas(const std::vector<Box>& boxes, Size image) {
  const auto bin_of = [](double area) {
    return static_cast<std::size_t>(KeptTable::bins_per_doubling * std::log2(area));
  };
  const auto pixels = static_cast<double>(image.pixels());
  std::vector<std::uint32_t> counts(bin_of(pixels) + 1);
  // A user's kernel may report any area.
  for (const Box& box : boxes) ++counts[bin_of(std::clamp<double>(box.area, 1, pixels))];
  return counts;
}

Layer without_dropped(const AnyView& ids, const std::vector<Box>& kept, std::uint32_t background,
                      Stream stream) {
  const auto room = std::make_shared<AnyImage>();
  const AnyView& copy = room->copy_from(ids, stream);
  if (ids.memory == Memory::device) synchronise(stream);
  io::visit_ids(copy.ids<Memory::host>(), [&]<class Id>(HostView<const Id> /*type*/) {
    if (!std::in_range<Id>(background)) return;  // no pixel can hold it
    for (int y = 0; y < copy.size.height; ++y) {
      Id* const row = copy.view<Id, Memory::host>().row(y);
      for (Id *first = row, *end = row + copy.size.width; first != end;) {
        Id* const next = std::find_if(first, end, [id = *first](Id other) { return other != id; });
        if (!std::ranges::binary_search(kept, static_cast<std::uint32_t>(+*first), {}, &Box::id)) {
          std::fill(first, next, static_cast<Id>(background));
        }
        first = next;
      }
    }
  });
  return make_layer(copy, room);
}

}  // namespace

void keep_table(Snapshot& snapshot, bool has_intensity, Stream stream) {
  const Request& request = snapshot.request;
  const auto& crop = request.image->wanted.crop;
  KeptTable& table = snapshot.table;
  StepResult& step = snapshot.steps.at(request.chosen());
  const auto is_kept = [&](const Box& box) { return request.table.keeps(box); };
  table.area_counts = count_areas(snapshot.findings.boxes, request.image->size());
  std::ranges::copy_if(snapshot.findings.boxes, std::back_inserter(table.boxes), is_kept);
  table.objects = {snapshot.findings, has_intensity, crop};
  const Image& image = *request.image;
  const bool measures = describe(request.operation()).has_sums;
  const bool names_regions = splits(request.settings) && !request.settings.last().user_kernel;
  const auto background = snapshot.background_after(request.chosen());
  AnyImage room;
  const AnyView ids = names_regions || (measures && !image.channels.empty())
                          ? on_host(*step.input, room, stream)
                          : AnyView();
  if (measures) {
    for (const Layer& channel : image.channels)
      table.objects.measure_channel(ids, background, *channel);
    table.objects.position = image.position;
    table.objects.pixel_size =
        request.table.pixel_size ? request.table.pixel_size : image.pixel_size;
  }
  table.objects.keep_if(is_kept);
  if (names_regions) table.objects.name_regions(ids, *image.pixels, crop);
  table.names.resize(table.boxes.size());
  for (std::size_t row = 0; row < table.boxes.size(); ++row) {
    const std::uint32_t id = table.objects.pixel_ids[row];
    const bool is_in_place = table.boxes[row].id == id;
    table.names[is_in_place ? row
                            : std::ranges::lower_bound(table.boxes, id, {}, &Box::id) -
                                  table.boxes.begin()] = table.objects.boxes[row].id;
  }
  if (table.boxes.size() < snapshot.findings.boxes.size() && background) {
    step.output = without_dropped(*step.input, table.boxes, *background, stream);
  }
}

}  // namespace kernelscope::live
