#include "app/trace/instrument.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/base/text.hpp"
#include "app/code/assembly/fatbin.hpp"
#include "app/code/assembly/tools.hpp"
#include "app/trace/memory_access.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope::trace {
namespace {

using assembly::Routine;

std::size_t end_of_header(std::string_view ptx) {
  return ptx.find('\n', ptx.find(".address_size"));
}

// Their variable and functions, without the line table, whose numbers would be the kernel's.
std::string read_probes() {
  const std::string fatbin =
      probes_anchor() != nullptr ? assembly::own_fatbin("app/trace/probes.cu") : "";
  const assembly::DeviceCode code = assembly::unpack(fatbin, {});
  if (code.ptx.empty()) {
    throw Error("this build did not keep its PTX; leave `-real` out of CMAKE_CUDA_ARCHITECTURES");
  }
  const std::string_view ptx = code.ptx.begin()->second;
  std::string probes;
  for (const std::string_view line : split_lines(ptx.substr(end_of_header(ptx)))) {
    if (line.find(".entry") != line.npos) break;
    if (!trim(line).starts_with(".loc\t")) probes.append(line).append("\n");
  }
  return probes;
}

constexpr std::string_view prologue = R"(
.reg .pred %ks_accesses, %ks_stretches, %ks_p;
.reg .b32 %ks_r, %ks_on;
.reg .b64 %ks_address;
call (%ks_r), ks_interest, ();
setp.ge.u32 %ks_accesses, %ks_r, 1;
setp.ge.u32 %ks_stretches, %ks_r, 2;
)";

// Leaves %ks_on at 0 unless the predicate, which may be negated, holds.
std::string only_if(std::string_view predicate) {
  return predicate.starts_with('!') ? fmt::format("@{} mov.u32 %ks_on, 0;\n", predicate.substr(1))
                                    : fmt::format("@!{} mov.u32 %ks_on, 0;\n", predicate);
}

std::string load_address(const Operand& operand) {
  std::string_view form = "mov.u64 %ks_address, {};\n";
  if (operand.space == Space::shared) {
    // Its register may have 32 bits or 64.
    form = operand.base.starts_with('%') ? "cvt.u64.u32 %ks_address, {};\n"
                                         : "mov.u32 %ks_r, {};\ncvt.u64.u32 %ks_address, %ks_r;\n";
  }
  std::string code = fmt::format(fmt::runtime(form), operand.base);
  if (!operand.offset.empty())
    code += fmt::format("add.s64 %ks_address, %ks_address, {};\n", operand.offset);
  return code;
}

// Every lane calls the probe, and says whether it takes part, so that the warp stays together.
std::string call_probe(std::size_t site, std::string_view guard, const Operand& operand,
                       Space space) {
  const std::string_view name = space == Space::global ? "global" : "shared";
  std::string code = load_address(operand) + "mov.u32 %ks_on, 1;\n";
  if (!guard.empty()) code += only_if(guard);
  if (operand.unless_zero.starts_with("%p")) {
    code += only_if(fmt::format("!{}", operand.unless_zero));
  } else if (!operand.unless_zero.empty()) {
    code += fmt::format("setp.ne.u32 %ks_p, {}, 0;\n", operand.unless_zero) + only_if("%ks_p");
  }
  if (!operand.space) {
    code += fmt::format(
        "isspacep.{0} %ks_p, %ks_address;\n{1}"
        "@%ks_p cvta.to.{0}.u64 %ks_address, %ks_address;\n",
        name, only_if("%ks_p"));
  }
  return code + fmt::format("@%ks_accesses call ks_{}, ({}, {}, {}, %ks_address, %ks_on);\n", name,
                            site, static_cast<int>(operand.access), operand.bytes);
}

class Rewriter {
 public:
  Rewriter(std::string_view ptx, Probed& probed) : ptx_(ptx), probed_(probed) {}

  void insert(std::size_t at, std::string_view code) {
    probed_.ptx.append(ptx_.substr(copied_, at - copied_)).append(code);
    copied_ = at;
  }

  void drop(const Routine& routine) {
    insert(routine.span.begin, "");
    copied_ = routine.span.end;
  }

  void probe(const Routine& routine) {
    // The probes need registers, and must not make any block shape too large.
    const std::string_view heading = assembly::Span{routine.span.begin, routine.brace}.in(ptx_);
    const bool is_bounded = heading.find(".maxntid") != heading.npos ||
                            heading.find(".reqntid") != heading.npos ||
                            heading.find(".maxnreg") != heading.npos;
    if (routine.is_kernel && !is_bounded) insert(routine.brace, ".maxntid 1024, 1, 1\n");
    insert(routine.brace + 1, prologue);
    std::vector<const assembly::Statement*> stretch;
    for (const assembly::Statement& statement : routine.statements) {
      if (!statement.is_label) stretch.push_back(&statement);
      if (statement.is_label || read_instruction(statement.span.in(ptx_)).ends_stretch)
        probe_stretch(std::exchange(stretch, {}));
    }
    probe_stretch(stretch);
  }

 private:
  void probe_stretch(const std::vector<const assembly::Statement*>& statements) {
    if (statements.empty()) return;
    std::vector<Site>& sites = probed_.sites;
    const std::size_t stretch = sites.size();
    sites.emplace_back();
    insert(statements.front()->span.begin,
           fmt::format("@%ks_stretches call ks_stretch, ({}, {});\n", stretch, statements.size()));
    for (const assembly::Statement* statement : statements) {
      const Instruction instruction = read_instruction(statement->span.in(ptx_));
      sites[stretch].places.push_back(statement->place);
      if (!instruction.unmodelled.empty()) sites[stretch].unmodelled.insert(instruction.unmodelled);
      for (const Operand& operand : instruction.accesses) {
        for (const Space space : {Space::global, Space::shared}) {
          if (operand.space.value_or(space) != space) continue;
          insert(statement->span.begin,
                 call_probe(sites.size(), instruction.guard, operand, space));
          sites.push_back({space, operand.access, operand.bytes, {statement->place}});
        }
      }
    }
  }

  std::string_view ptx_;
  Probed& probed_;
  std::size_t copied_ = 0;
};

}  // namespace

Probed instrument(std::string_view ptx, const std::string& symbol,
                  const assembly::FileNamer& name_file) {
  Probed probed{symbol};
  const std::vector<Routine> routines = assembly::parse_ptx(ptx, name_file).routines;
  if (std::ranges::count(routines, symbol, &Routine::symbol) == 0) return probed;

  static const std::string probes = read_probes();
  Rewriter rewriter(ptx, probed);
  rewriter.insert(end_of_header(ptx), probes);
  for (const Routine& routine : routines) {
    routine.is_kernel&& routine.symbol != symbol ? rewriter.drop(routine) : rewriter.probe(routine);
  }
  rewriter.insert(ptx.size(), "");
  return probed;
}

}  // namespace kernelscope::trace
