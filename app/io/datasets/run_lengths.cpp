// Objects' pixels as COCO's compressed run lengths.
//
// Runs go down the columns, outside and inside in turn. Walking that way would miss the cache at
// every pixel, so this compares each row with the one above, and sorts each object's changes.
#include "app/io/datasets/run_lengths.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "app/io/id_types.hpp"

namespace kernelscope::io {
namespace {

using Places = std::vector<std::int64_t>;

// Five bits a character, the low ones first. The sixth says that more follow.
void append_count(std::int64_t count, std::string& text) {
  constexpr int bits = 0x1F;
  constexpr int sign = 0x10;
  constexpr int more = 0x20;
  for (bool is_last = false; !is_last;) {
    const int part = static_cast<int>(count & bits);
    count >>= 5;
    is_last = count == ((part & sign) != 0 ? -1 : 0);
    text += static_cast<char>('0' + (is_last ? part : part | more));
  }
}

// From the fourth on, a run is stored as its difference from the last one of its kind.
std::string compress(Places noted, std::int64_t pixels) {
  std::ranges::sort(noted);
  Places changes;
  for (const std::int64_t place : noted) {
    // A run that ends with its column and starts again with the next is one run.
    !changes.empty() && changes.back() == place ? changes.pop_back() : changes.push_back(place);
  }
  if (changes.empty() || changes.back() != pixels) changes.push_back(pixels);
  const auto run = [&](std::size_t i) { return changes[i] - (i > 0 ? changes[i - 1] : 0); };
  std::string text;
  for (std::size_t i = 0; i < changes.size(); ++i)
    append_count(run(i) - (i > 2 ? run(i - 2) : 0), text);
  return text;
}

template <class View>
void find_changes(View crop, Whole whole, std::unordered_map<std::int64_t, Places>& changes) {
  const auto note = [&](std::int64_t id, std::int64_t x, int y) {
    const auto found = changes.find(id);
    if (found == changes.end()) return;
    found->second.push_back((whole.left + x) * whole.size.height + whole.top + y);
  };
  for (int x = 0; x < crop.width; ++x) {
    note(crop.row(0)[x], x, 0);
    note(crop.row(crop.height - 1)[x], x, crop.height);
  }
  for (int y = 1; y < crop.height; ++y) {
    const auto* above = crop.row(y - 1);
    const auto* row = crop.row(y);
    for (int x = 0; x < crop.width; ++x) {
      if (above[x] == row[x]) continue;
      note(above[x], x, y);
      note(row[x], x, y);
    }
  }
}

}  // namespace

std::vector<std::string> run_lengths(HostIdView crop, std::span<const std::uint32_t> ids,
                                     Whole whole) {
  std::unordered_map<std::int64_t, Places> changes;
  for (const std::uint32_t id : ids) changes[id];
  visit_ids(crop, [&](auto view) { find_changes(view, whole, changes); });
  std::vector<std::string> counts;
  counts.reserve(ids.size());
  for (const std::uint32_t id : ids)
    counts.push_back(compress(std::move(changes[id]), whole.size.pixels()));
  return counts;
}

}  // namespace kernelscope::io
