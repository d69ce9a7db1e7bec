// How often each of a kernel's machine instructions ran. The probes count PTX, and the line table
// says which PTX each machine instruction came from.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "app/trace/probes/instrument.hpp"

namespace kernelscope::trace {

enum class Pipe : std::uint8_t { integer, multiply, single, special, doubles, memory, other };

struct Weight {
  double count = 0;   // of executions by a warp
  double active = 1;  // the share of the lanes
  int warps = 1;      // of a block, that share the work
};

struct Execution : Weight {
  const assembly::Statement* statement = nullptr;
  // These view its text.
  std::string_view guard = {};
  std::string_view opcode = {};  // as in "LDG.E.64"
  std::string_view operands = {};
  Pipe pipe = {};

  SharedPlace place = {};      // in a function of the compiler's own, its busiest caller's
  int access = -1;             // a site on its line of PTX, if that ran
  std::size_t loop_start = 0;  // of the instructions that it may branch back to, or its own number

  [[nodiscard]] std::string_view name() const { return opcode.substr(0, opcode.find('.')); }
  [[nodiscard]] bool is_any(std::initializer_list<std::string_view> names) const;
  // That a load or a store moves for each lane.
  [[nodiscard]] int words() const;
};

// In the order of the code.
std::vector<Execution> executions_of(const assembly::Routine& sass, const Probed& probed,
                                     std::span<const Counters> counters);

}  // namespace kernelscope::trace
