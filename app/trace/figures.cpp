#include "app/trace/figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

namespace kernelscope::trace {
namespace {

// Those that ran.
template <class Visit>
void for_each_site(const KernelTrace& kernel, const Visit& visit) {
  for (std::size_t i = 0; i < kernel.counters.size(); ++i) {
    if (kernel.counters[i].requests > 0) visit(kernel.probed->sites.at(i), kernel.counters[i]);
  }
}

void add_execution(Executed& executed, const Counters& stretch) {
  executed.instructions += stretch.requests;
  executed.idle_lanes += stretch.idle_lanes;
}

// A lambda and its call can share a line, which still counts once.
std::set<int> lines_in(const SharedPlace& place, std::string_view file) {
  std::set<int> lines;
  for (const assembly::Place* at = place.get(); at != nullptr; at = at->inlined_at.get()) {
    if (at->file == file) lines.insert(at->line);
  }
  return lines;
}

}  // namespace

double active_share(Count executions, Count idle_lanes) {
  return 1 - static_cast<double>(idle_lanes) / static_cast<double>(warp_lanes * executions);
}

double ptx_a_pixel(Count instructions, Size image) {
  return static_cast<double>(warp_lanes * instructions) / static_cast<double>(image.pixels());
}

double ptx_a_pixel(const Trace& trace) {
  Count instructions = 0;
  for (const KernelTrace& kernel : trace.kernels) {
    for_each_site(kernel, [&](const Site& site, const Counters& counters) {
      if (site.is_stretch()) instructions += site.places.size() * counters.requests;
    });
  }
  return ptx_a_pixel(instructions, trace.image);
}

std::vector<AccessRow> access_rows(const Trace& trace) {
  std::vector<AccessRow> rows;
  Count all_turns = 0;
  for (const KernelTrace& kernel : trace.kernels) {
    std::map<std::tuple<Line, Space, Access>, Counters> sums;
    for_each_site(kernel, [&](const Site& site, const Counters& counters) {
      if (site.is_listed())
        sums[{own_line(site.places.front()), site.space, site.access}] += counters;
    });
    for (const auto& [key, counters] : sums) {
      const auto& [line, space, access] = key;
      rows.push_back({&kernel, line, space, access, counters});
      all_turns += rows.back().turns();
    }
  }
  for (AccessRow& row : rows)
    row.is_costly = row.turns() >= 2 * row.counters.ideal && 10 * row.turns() >= all_turns;
  return rows;
}

std::map<Line, Executed> executed_lines(const KernelTrace& kernel) {
  std::map<Line, Executed> lines;
  for_each_site(kernel, [&](const Site& site, const Counters& counters) {
    if (!site.is_stretch()) return;
    for (const SharedPlace& place : site.places) add_execution(lines[own_line(place)], counters);
  });
  return lines;
}

std::map<int, LineFigures> figures_in(const Trace& trace, std::string_view file) {
  std::map<int, LineFigures> figures;
  const auto add = [](LineFigures& line, const Site& site, const Counters& counters) {
    if (site.is_stretch()) add_execution(line.executed, counters);
    if (!site.is_listed()) return;
    (site.space == Space::global ? line.global : line.shared) += counters;
    if (site.access == Access::atomic) line.atomics += counters;
  };
  for (const KernelTrace& kernel : trace.kernels) {
    for_each_site(kernel, [&](const Site& site, const Counters& counters) {
      for (const SharedPlace& place : site.places) {
        for (const int line : lines_in(place, file)) add(figures[line], site, counters);
      }
    });
  }
  for (const AccessRow& row : access_rows(trace)) {
    if (row.is_costly && row.line.file == file) figures[row.line.number].is_costly = true;
  }
  return figures;
}

std::vector<std::string> caveats(const Trace& trace) {
  std::vector<std::string> notes;
  if (trace.stride() > 1)
    notes.push_back(fmt::format("sampled: as few as 1 block in {} was traced", trace.stride()));
  std::set<std::string_view> unmodelled;
  for (const KernelTrace& kernel : trace.kernels) {
    for_each_site(kernel, [&](const Site& site, const Counters& /*counters*/) {
      unmodelled.insert(site.unmodelled.begin(), site.unmodelled.end());
    });
  }
  if (!unmodelled.empty())
    notes.push_back(fmt::format("not counted: {}", fmt::join(unmodelled, ", ")));
  return notes;
}

std::string mean_text(Count total, Count parts) {
  std::string text = fmt::format("{:.1f}", static_cast<double>(total) / static_cast<double>(parts));
  if (text.ends_with(".0")) text.resize(text.size() - 2);
  return text;
}

}  // namespace kernelscope::trace
