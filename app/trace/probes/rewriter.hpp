// Copies PTX with calls to probes put in.
#pragma once

#include "app/trace/probes/instruction.hpp"
#include "app/trace/probes/instrument.hpp"

namespace kernelscope::trace {

class Rewriter {
 public:
  Rewriter(std::string_view ptx, Probed& probed) : probed(probed), ptx_(ptx) {}

  // Each of these is further on in the text than the one before.
  void insert(std::size_t at, std::string_view code);
  void insert(const assembly::Statement& before, std::string_view code) {
    insert(before.span.begin, code);
  }
  // Declares %ks_p, %ks_r, %ks_on and %ks_address, and then runs the code.
  void begin(const assembly::Routine& routine, std::string_view code);

  [[nodiscard]] Instruction read(const assembly::Statement& statement) const {
    return read_instruction(statement.span.in(ptx_));
  }
  // Returns its number.
  std::size_t add_site(Site site, const assembly::Statement& statement);

  Probed& probed;

 private:
  std::string_view ptx_;
  std::size_t copied_ = 0;
};

// Code that leaves %ks_on at 0 unless the predicate holds. That may be negated, or empty for true.
std::string only_if(std::string_view predicate);

// Code that puts the operand's address in that space in %ks_address, and in %ks_on whether this
// lane goes there.
std::string load_address(std::string_view guard, const Operand& operand, Space space);

void add_count_probes(Rewriter& rewriter, const assembly::Routine& routine);
void add_event_probes(Rewriter& rewriter, const assembly::Routine& routine);

}  // namespace kernelscope::trace
