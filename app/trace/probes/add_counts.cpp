// Puts in the probes of counts.cu. Every lane calls a probe, and says whether it takes part, so
// that the warp stays together.
#include <fmt/format.h>

#include <utility>

#include "app/trace/probes/rewriter.hpp"
#include "app/trace/trace.hpp"

namespace kernelscope::trace {
namespace {

using assembly::Statement;

class CountProbes {
 public:
  explicit CountProbes(Rewriter& rewriter) : rewriter_(rewriter) {}

  void add_to(const std::vector<const Statement*>& statements) {
    if (statements.empty()) return;
    std::vector<Site>& sites = rewriter_.probed.sites;
    const std::size_t stretch = sites.size();
    sites.push_back({.kind = Site::Kind::stretch});
    rewriter_.insert(*statements.front(), fmt::format("@%ks_counts call ks_stretch, ({}, {});\n",
                                                      stretch, statements.size()));
    for (const Statement* statement : statements) {
      const Instruction instruction = rewriter_.read(*statement);
      sites[stretch].places.push_back(statement->place);
      sites[stretch].ptx_lines.push_back(statement->ptx_line);
      if (!instruction.unmodelled.empty()) sites[stretch].unmodelled.insert(instruction.unmodelled);
      if (instruction.name() == "mov") moved_to_.insert(instruction.operands.front());
      probe_slow_path(*statement, instruction);
      for (const Operand& operand : instruction.accesses) {
        // A structure among the parameters is read through its address, at fixed offsets.
        if (operand.space == Space::constant && moved_to_.contains(operand.base) &&
            !instruction.has({"const"}))
          continue;
        if (operand.space) {
          probe_access(*statement, instruction, operand, *operand.space);
          continue;
        }
        for (const Space space : {Space::global, Space::shared, Space::local})
          probe_access(*statement, instruction, operand, space);
      }
    }
  }

 private:
  void probe_access(const Statement& statement, const Instruction& instruction,
                    const Operand& operand, Space space) {
    const bool passes_l1 = instruction.has({"cg", "cv", "volatile", "relaxed", "acquire"});
    const std::size_t site = rewriter_.add_site(
        {.space = space, .access = operand.access, .bytes = operand.bytes, .passes_l1 = passes_l1},
        statement);
    std::string code = load_address(instruction.guard, operand, space);
    const std::string arguments = fmt::format("({}, {}, {}, %ks_address, %ks_on)", site,
                                              static_cast<int>(operand.access), operand.bytes);
    code += space <= Space::shared
                ? fmt::format("@%ks_accesses call ks_{}, {};\n", name_of(space), arguments)
                : fmt::format("@%ks_counts call ks_distinct, ({}, %ks_address, %ks_on);\n", site);
    rewriter_.insert(statement, code);
  }

  void probe_slow_path(const Statement& statement, const Instruction& instruction) {
    if (!instruction.has({"div", "sqrt", "rcp"}) || !instruction.has({"rn", "rz", "rm", "rp"}))
      return;
    const bool is_double = instruction.has({"f64"});
    const std::size_t site = rewriter_.add_site({.kind = Site::Kind::slow_path}, statement);
    rewriter_.insert(statement,
                     fmt::format("{{\n.reg .{0} %ks_size;\nabs.{0} %ks_size, {1};\nsetp.ltu.{0} "
                                 "%ks_p, %ks_size, {2};\n}}\n"
                                 "selp.u32 %ks_on, 1, 0, %ks_p;\n{3}"
                                 "@%ks_counts call ks_distinct, ({4}, 0, %ks_on);\n",
                                 is_double ? "f64" : "f32", instruction.operands.at(1),
                                 is_double ? "1e-290" : "1e-30", only_if(instruction.guard), site));
  }

  Rewriter& rewriter_;
  std::set<std::string_view> moved_to_;
};

}  // namespace

void add_count_probes(Rewriter& rewriter, const assembly::Routine& routine) {
  rewriter.begin(routine, R"(.reg .pred %ks_accesses, %ks_counts;
call (%ks_r), ks_interest, ();
setp.ge.u32 %ks_accesses, %ks_r, 1;
setp.ge.u32 %ks_counts, %ks_r, 2;
)");
  if (routine.is_kernel) rewriter.probed.entry = static_cast<int>(rewriter.probed.sites.size());
  CountProbes probes(rewriter);
  std::vector<const Statement*> stretch;
  for (const Statement& statement : routine.statements) {
    if (!statement.is_label) stretch.push_back(&statement);
    if (statement.is_label || rewriter.read(statement).ends_stretch)
      probes.add_to(std::exchange(stretch, {}));
  }
  probes.add_to(stretch);
}

}  // namespace kernelscope::trace
