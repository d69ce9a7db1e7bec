// A trace's counters as figures for each source line.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/trace/trace.hpp"

namespace kernelscope::trace {

// PTX instructions, each as often as a warp executed it.
struct Executed {
  Count instructions = 0;
  Count idle_lanes = 0;
};

// The share of lanes that were active, from 0 to 1.
double active_share(Count executions, Count idle_lanes);

// As if each lane were a thread, active or not.
double ptx_a_pixel(Count instructions, Size image);
double ptx_a_pixel(const Trace& trace);

struct AccessRow {
  const KernelTrace* kernel = nullptr;
  Line line = {};
  Space space = {};
  Access access = {};
  Counters counters = {};
  // It takes twice what it must or more, and a tenth of what all the rows take.
  bool is_costly = false;

  // Lanes of a global atomic that collide take turns too, which sectors do not show.
  [[nodiscard]] Count turns() const {
    return counters.cost() + (space == Space::global ? counters.collisions : 0);
  }
};

// Each access and each instruction counts for its own_line() alone, so that they add up.
std::vector<AccessRow> access_rows(const Trace& trace);
std::map<Line, Executed> executed_lines(const KernelTrace& kernel);

// Of a line and all that it calls.
struct LineFigures {
  Executed executed = {};
  Counters global = {};
  Counters shared = {};
  Counters atomics = {};  // of either space
  bool is_costly = false;
};

// By line number.
std::map<int, LineFigures> figures_in(const Trace& trace, std::string_view file);

// What the reader must know: that it was sampled, and what moved data without being counted.
std::vector<std::string> caveats(const Trace& trace);

// With one decimal, unless that is 0.
std::string mean_text(Count total, Count parts);

}  // namespace kernelscope::trace
