// What one PTX instruction does to memory.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "app/trace/probes.hpp"

namespace kernelscope::trace {

// These all view the instruction's text.
struct Operand {
  std::optional<Space> space = {};  // a generic address shows its space only as it runs
  Access access = {};
  int bytes = 0;
  std::string_view base = {};  // a register, a variable or a number
  std::string_view offset = {};
  std::string_view unless_zero = {};  // a count of bytes or a predicate that can switch it off
};

struct Instruction {
  std::string_view guard = {};  // as in "%p1" or "!%p1"; empty if it always runs
  bool ends_stretch = false;    // a branch or a return
  std::vector<Operand> accesses = {};
  std::string_view unmodelled = {};  // the name of its kind, if it moves data in another way
};

Instruction read_instruction(std::string_view text);

}  // namespace kernelscope::trace
