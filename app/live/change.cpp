#include "app/live/change.hpp"

#include <functional>
#include <numeric>

#include "app/io/id_types.hpp"

namespace kernelscope::live {
namespace {

bool has_objects(const Snapshot& snapshot) {
  return snapshot.kind() != Kind::gray && snapshot.kind() != Kind::magnitude;
}

// For each pixel, its value or whether it is in an object.
std::vector<std::uint16_t> meanings_of(const Snapshot& snapshot) {
  AnyImage room;
  const AnyView output = on_host(*snapshot.output(), room, nullptr);
  const auto background = snapshot.background_after(snapshot.request.chosen());
  const bool is_gray = !has_objects(snapshot);
  std::vector<std::uint16_t> meanings;
  meanings.reserve(output.size.pixels());
  io::visit_ids(output.ids<Memory::host>(), [&](auto pixels) {
    for (int y = 0; y < pixels.height; ++y) {
      for (int x = 0; x < pixels.width; ++x) {
        const std::int64_t value = +pixels.row(y)[x];
        meanings.push_back(is_gray ? value : static_cast<int>(value >= 0 && value != background));
      }
    }
  });
  return meanings;
}

}  // namespace

std::optional<std::int64_t> changed_pixels(const Snapshot& from, const Snapshot& to) {
  for (const Kind kind : {from.kind(), to.kind()}) {
    if (kind == Kind::other || kind == Kind::distance) return {};
  }
  if (!has_objects(from) && from.output()->sample != to.output()->sample) return {};
  if (has_objects(from) != has_objects(to) || from.output()->size != to.output()->size) return {};
  const std::vector<std::uint16_t> before = meanings_of(from);
  const std::vector<std::uint16_t> after = meanings_of(to);
  return std::inner_product(before.begin(), before.end(), after.begin(), std::int64_t{0},
                            std::plus{}, std::not_equal_to{});
}

}  // namespace kernelscope::live
