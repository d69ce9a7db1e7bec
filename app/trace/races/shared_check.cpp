#include "app/trace/races/shared_check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <tuple>

namespace kernelscope::trace {
namespace {

std::string doing(const Hazard::Party& party, const Grid& grid) {
  constexpr std::array verbs{"reads", "writes", "updates", "reads", "writes"};
  return fmt::format("thread ({}, {}) {}", party.thread % grid.threads.x,
                     party.thread / grid.threads.x, verbs.at(static_cast<std::size_t>(party.deed)));
}

SharedFault fault_of(Hazard hazard, const Grid& grid, const Probed& probed) {
  const auto line_of = [&](const Hazard::Party& party) {
    return own_line(probed.sites.at(party.site).places.front());
  };
  if (line_of(hazard.second) < line_of(hazard.first)) std::swap(hazard.first, hazard.second);
  const Count block = hazard.block % blocks_in(grid);
  std::string example = fmt::format("in block ({}, {}), {} ", block % grid.blocks.x,
                                    block / grid.blocks.x, doing(hazard.first, grid));
  if (hazard.kind == Hazard::Kind::race) {
    const bool is_one_warp = hazard.first.thread / warp_lanes == hazard.second.thread / warp_lanes;
    example += fmt::format("what {}, with no {} between them", doing(hazard.second, grid),
                           is_one_warp ? "__syncwarp" : "__syncthreads");
  } else {
    example += "it";
  }
  return {hazard.kind, line_of(hazard.first), line_of(hazard.second), example};
}

}  // namespace

std::string SharedFault::headline(std::string_view own_file) const {
  const std::string place = name_of(line, own_file);
  if (kind == Hazard::Kind::unwritten) return place + " reads shared memory that nothing wrote";
  if (line == other_line) return "a race on shared memory on " + place;
  return line.file == own_file && other_line.file == own_file
             ? fmt::format("a race on shared memory between lines {} and {}", line.number,
                           other_line.number)
             : fmt::format("a race on shared memory between {} and {}", place,
                           name_of(other_line, own_file));
}

void SharedCheck::add(const WatchedKernel& kernel, const Probed& probed) {
  const auto key = [](const SharedFault& fault) {
    return std::tie(fault.kind, fault.line, fault.other_line);
  };
  for (const Hazard& hazard : kernel.hazards)
    faults.push_back(fault_of(hazard, kernel.launch.grid, probed));
  // Of the examples for one pair of lines, that of two warps stays.
  std::ranges::stable_partition(faults, [](const SharedFault& fault) {
    return fault.example.find("__syncwarp") == std::string::npos;
  });
  std::ranges::stable_sort(faults, {}, key);
  const auto repeats = std::ranges::unique(faults, {}, key);
  faults.erase(repeats.begin(), repeats.end());
  const auto& [blocks, watched, is_cut_short] = kernel.coverage;
  if (watched < blocks || is_cut_short) {
    caveats.push_back(fmt::format("{} was checked for races in a sample: {}{} of {} blocks",
                                  kernel.launch.stage, is_cut_short ? "the first part of " : "",
                                  watched, blocks));
  }
}

bool SharedCheck::has(Hazard::Kind kind) const {
  return std::ranges::count(faults, kind, &SharedFault::kind) > 0;
}

std::string SharedCheck::description(std::string_view own_file) const {
  constexpr std::size_t most = 3;
  std::vector<std::string> parts;
  for (const SharedFault& fault : faults) {
    if (parts.size() < most) parts.push_back(fault.headline(own_file) + ": " + fault.example);
  }
  if (faults.size() > most) parts.push_back(fmt::format("and {} more", faults.size() - most));
  if (has(Hazard::Kind::unwritten) && !has(Hazard::Kind::race)) {
    parts.emplace_back(poison_changes_output ? "the output depends on what was left there"
                                             : "the output does not depend on it");
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace kernelscope::trace
