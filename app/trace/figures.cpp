#include "app/trace/figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "app/base/text.hpp"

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

std::string_view reason_for(Cause cause) {
  constexpr std::array<std::string_view, causes> reasons{
      "it straddles their boundaries", "lanes skip the bytes between them",
      "the warp lies in several rows", "lanes run down a column",
      "lanes go to scattered places",  "lanes want different words of one bank"};
  return reasons.at(static_cast<std::size_t>(cause));
}

std::string complaint_about(const AccessRow& row) {
  const Counters& counters = row.counters;
  const Count excess = counters.cost() - counters.ideal;
  if (2 * counters.collisions > row.turns() - counters.ideal) {
    return fmt::format(
        "{} of {} lanes wait their turn in each atomic, because they share an address",
        mean_text(counters.collisions, counters.requests),
        mean_text(warp_lanes * counters.requests - counters.idle_lanes, counters.requests));
  }
  const auto cause = std::ranges::max_element(counters.excess) - counters.excess.begin();
  const bool is_global = row.space == Space::global;
  return fmt::format("each request {} {} {} where {} would do, {}because {}",
                     is_global ? "touches" : "takes", mean_text(counters.cost(), counters.requests),
                     is_global ? "sectors" : "wavefronts",
                     mean_text(counters.ideal, counters.requests),
                     3 * counters.excess.at(cause) < 2 * excess ? "partly " : "",
                     reason_for(static_cast<Cause>(cause)));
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
      if (!site.is_access()) instructions += site.places.size() * counters.requests;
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
      if (site.is_access())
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
    if (site.is_access()) return;
    for (const SharedPlace& place : site.places) add_execution(lines[own_line(place)], counters);
  });
  return lines;
}

std::map<int, LineFigures> figures_in(const Trace& trace, std::string_view file) {
  std::map<int, LineFigures> figures;
  const auto add = [](LineFigures& line, const Site& site, const Counters& counters) {
    if (!site.is_access()) return add_execution(line.executed, counters);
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

std::string Verdict::sentence(std::string_view file) const {
  if (line.number == 0) return text;
  return line.file == file
             ? fmt::format("line {}: {}", line.number, text)
             : fmt::format("line {} of {}: {}", line.number, file_name_of(line.file), text);
}

Verdict judge(const Trace& trace) {
  std::vector<AccessRow> rows = access_rows(trace);
  std::erase_if(rows, [](const AccessRow& row) { return !row.is_costly; });
  const auto worst = std::ranges::max_element(
      rows, {}, [](const AccessRow& row) { return row.turns() - row.counters.ideal; });
  if (worst != rows.end()) return {worst->line, true, complaint_about(*worst)};

  std::map<Line, Count> lines;
  Count all = 0;
  for (const KernelTrace& kernel : trace.kernels) {
    for (const auto& [line, executed] : executed_lines(kernel)) {
      if (line.number > 0) lines[line] += executed.instructions;
      all += executed.instructions;
    }
  }
  const auto busiest =
      std::ranges::max_element(lines, {}, [](const auto& line) { return line.second; });
  if (busiest == lines.end()) return {.text = "no access is costly"};
  return {busiest->first, false,
          fmt::format("{:.0f}% of all the PTX is executed here, and no access is costly",
                      100.0 * static_cast<double>(busiest->second) / static_cast<double>(all))};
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
    notes.push_back(fmt::format("not counted as accesses: {}", fmt::join(unmodelled, ", ")));
  return notes;
}

std::string mean_text(Count total, Count parts) {
  std::string text = fmt::format("{:.1f}", static_cast<double>(total) / static_cast<double>(parts));
  if (text.ends_with(".0")) text.resize(text.size() - 2);
  return text;
}

}  // namespace kernelscope::trace
