#include "app/code/assembly/listing.hpp"

#include <algorithm>
#include <set>

namespace kernelscope::assembly {

int Statement::line_in(std::string_view file) const {
  for (const Place* at = place.get(); at != nullptr; at = at->inlined_at.get()) {
    if (at->file == file) return at->line;
  }
  return 0;
}

bool Statement::comes_from(std::string_view file, int line) const {
  for (const Place* at = place.get(); at != nullptr; at = at->inlined_at.get()) {
    if (at->line == line && at->file == file) return true;
  }
  return false;
}

const Place* Routine::start() const {
  const auto first =
      std::ranges::find_if(statements, [](const Statement& each) { return each.place != nullptr; });
  const Place* place = first != statements.end() ? first->place.get() : nullptr;
  while (place != nullptr && place->inlined_at) place = place->inlined_at.get();
  return place;
}

int Routine::instructions() const {
  return static_cast<int>(std::ranges::count(statements, false, &Statement::is_label));
}

std::vector<int> Routine::instructions_by_line(std::string_view file) const {
  std::vector<int> counts;
  for (const Statement& statement : statements) {
    // A lambda and its call can share a line, which still has the instruction once.
    std::set<std::size_t> lines;
    for (const Place* at = statement.place.get(); at != nullptr; at = at->inlined_at.get()) {
      if (at->file == file) lines.insert(at->line);
    }
    for (const std::size_t line : lines) {
      counts.resize(std::max(counts.size(), line + 1));
      ++counts[line];
    }
  }
  return counts;
}

}  // namespace kernelscope::assembly
