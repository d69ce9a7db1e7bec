// Puts in the probes of events.cu.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/trace/probes/events.hpp"
#include "app/trace/probes/rewriter.hpp"

namespace kernelscope::trace {
namespace {

Deed deed_of(const Instruction& instruction, const Operand& operand) {
  if (operand.access == Access::atomic || instruction.has({"relaxed", "acquire", "release"}))
    return Deed::atomic;
  if (operand.access == Access::load)
    return instruction.has({"volatile"}) ? Deed::watch : Deed::load;
  return operand.value.empty() ? Deed::copy : Deed::store;
}

// Leaves %ks_p true where %ks_on is, in a block that is logged.
constexpr std::string_view if_logged = "setp.ne.and.u32 %ks_p, %ks_on, 0, %ks_logs;\n";

std::string log_access(std::size_t site, const Instruction& instruction, const Operand& operand) {
  const Deed deed = deed_of(instruction, operand);
  std::string code =
      fmt::format("{}{}@%ks_p call (%ks_address), ks_event, ({}, {}, {}, %ks_address);\n",
                  load_address(instruction.guard, operand, Space::shared), if_logged, site,
                  static_cast<int>(deed), operand.bytes);
  if (deed != Deed::store) return code;
  // The same store again, to the log. An opcode ends with its vector's length and its type.
  const int type_parts = instruction.has({"v2", "v4"}) ? 2 : 1;
  return code + fmt::format(
                    "@%ks_p st.{} [%ks_address], {};\n",
                    fmt::join(instruction.opcode.end() - type_parts, instruction.opcode.end(), "."),
                    operand.value);
}

bool is_barrier(const Instruction& instruction) {
  return instruction.name() == "bar" || instruction.name() == "barrier";
}

// Only barriers of the whole block or of lanes of one warp put the log in order.
std::string_view unfollowed_in(const Instruction& instruction) {
  if (instruction.name() == "mbarrier" || instruction.has({"cluster"}))
    return "asynchronous barriers";
  const std::size_t without_count = instruction.has({"red"}) ? 3 : 1;
  if (is_barrier(instruction) && instruction.operands.size() > without_count)
    return "barriers for a part of its block";
  const bool is_elsewhere = instruction.unmodelled == "textures" ||
                            instruction.unmodelled == "prefetches" || instruction.name() == "mma";
  return is_elsewhere ? "" : instruction.unmodelled;
}

}  // namespace

void add_event_probes(Rewriter& rewriter, const assembly::Routine& routine) {
  rewriter.begin(routine, fmt::format(".reg .pred %ks_logs;\n{}call (%ks_r), ks_interest, ();\n"
                                      "setp.ne.u32 %ks_logs, %ks_r, 0;\n",
                                      routine.is_kernel ? "call ks_enter, ();\n" : ""));
  bool swaps = false;
  bool fences = false;
  for (const assembly::Statement& statement : routine.statements) {
    if (statement.is_label) continue;
    const Instruction instruction = rewriter.read(statement);
    if (const std::string_view what = unfollowed_in(instruction); !what.empty()) {
      rewriter.probed.unfollowed = what;
    } else if (is_barrier(instruction)) {
      const std::string call = instruction.has({"warp"}) ? fmt::format("ks_warp_barrier, ({})",
                                                                       instruction.operands.front())
                                                         : "ks_block_barrier, ()";
      rewriter.insert(statement, fmt::format("mov.u32 %ks_on, 1;\n{}{}@%ks_p call {};\n",
                                             only_if(instruction.guard), if_logged, call));
    }
    fences |= instruction.has({"membar", "fence", "acquire", "release", "acq_rel"});
    for (const Operand& operand : instruction.accesses) {
      if (operand.space.value_or(Space::shared) != Space::shared) continue;
      swaps |= instruction.has({"exch", "cas", "acquire", "release", "volatile"});
      const std::size_t site =
          rewriter.add_site({Space::shared, operand.access, operand.bytes}, statement);
      rewriter.insert(statement, log_access(site, instruction, operand));
    }
  }
  if (swaps && fences) rewriter.probed.unfollowed = "a lock or a flag with fences";
}

}  // namespace kernelscope::trace
