// What the probes need to know of one PTX instruction.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "app/trace/probes/counts.hpp"

namespace kernelscope::trace {

// These all view the instruction's text.
struct Operand {
  std::optional<Space> space = {};  // a generic address shows its space only as it runs
  Access access = {};
  int bytes = 0;
  std::string_view base = {};  // a register, a variable or a number
  std::string_view offset = {};
  std::string_view unless_zero = {};  // a count of bytes or a predicate that can switch it off
  std::string_view value = {};        // that a store writes
};

struct Instruction {
  [[nodiscard]] std::string_view name() const { return opcode.front(); }
  // Whether any of these is a part of its opcode.
  [[nodiscard]] bool has(std::initializer_list<std::string_view> parts) const;

  std::vector<std::string_view> opcode = {};    // split at its dots
  std::vector<std::string_view> operands = {};  // split at every comma
  std::string_view guard = {};                  // as in "%p1" or "!%p1"; empty if it always runs
  bool ends_stretch = false;                    // a branch or a return
  std::vector<Operand> accesses = {};
  std::string_view unmodelled = {};  // the name of its kind, if it moves data in another way
};

Instruction read_instruction(std::string_view text);

}  // namespace kernelscope::trace
