#include "app/trace/probes/instrument.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/base/embedded.hpp"
#include "app/base/text.hpp"
#include "app/trace/probes/rewriter.hpp"
#include "app/trace/trace.hpp"

namespace kernelscope::trace {
namespace {

using assembly::Routine;

std::size_t end_of_header(std::string_view ptx) {
  return ptx.find('\n', ptx.find(".address_size"));
}

// Their variable and functions.
std::string_view text_of(Probes probes) {
  constexpr std::array files{"probes/counts", "probes/clocks", "probes/events"};
  const std::string_view ptx = embedded_file(files.at(static_cast<std::size_t>(probes)));
  return ptx.substr(end_of_header(ptx));
}

void add_clock_probes(Rewriter& rewriter, const Routine& routine) {
  if (routine.is_kernel) rewriter.insert(routine.brace + 1, "\ncall ks_enter, ();\n");
  for (const assembly::Statement& statement : routine.statements) {
    if (statement.is_label) continue;
    const Instruction instruction = rewriter.read(statement);
    if (instruction.name() != "exit" && !(instruction.name() == "ret" && routine.is_kernel))
      continue;
    rewriter.insert(statement,
                    fmt::format("{}{} call ks_leave, ();\n", instruction.guard.empty() ? "" : "@",
                                instruction.guard));
  }
}

// The others belong to other kernels of the text.
std::vector<const Routine*> reached_from(const Routine& kernel,
                                         const std::vector<Routine>& routines,
                                         std::string_view ptx) {
  std::vector<const Routine*> reached{&kernel};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const std::string_view text = reached[i]->span.in(ptx);
    const bool calls_by_pointer = text.find(".callprototype") != text.npos;
    for (const Routine& routine : routines) {
      if (!routine.is_kernel && std::ranges::count(reached, &routine) == 0 &&
          (calls_by_pointer || text.find(routine.symbol) != text.npos))
        reached.push_back(&routine);
    }
  }
  return reached;
}

}  // namespace

void Rewriter::insert(std::size_t at, std::string_view code) {
  probed.code.ptx.append(ptx_.substr(copied_, at - copied_)).append(code);
  copied_ = at;
}

void Rewriter::begin(const Routine& routine, std::string_view code) {
  // The probes need registers, and must not make any block shape too large.
  const std::string_view heading = assembly::Span{routine.span.begin, routine.brace}.in(ptx_);
  const bool is_bounded = heading.find(".maxntid") != heading.npos ||
                          heading.find(".reqntid") != heading.npos ||
                          heading.find(".maxnreg") != heading.npos;
  if (routine.is_kernel && !is_bounded) insert(routine.brace, ".maxntid 1024, 1, 1\n");
  insert(routine.brace + 1,
         fmt::format("\n.reg .pred %ks_p;\n.reg .b32 %ks_r, %ks_on;\n.reg .b64 %ks_address;\n{}",
                     code));
}

std::size_t Rewriter::add_site(Site site, const assembly::Statement& statement) {
  site.places = {statement.place};
  site.ptx_lines = {statement.ptx_line};
  probed.sites.push_back(std::move(site));
  return probed.sites.size() - 1;
}

std::string only_if(std::string_view predicate) {
  if (predicate.empty()) return "";
  return predicate.starts_with('!') ? fmt::format("@{} mov.u32 %ks_on, 0;\n", predicate.substr(1))
                                    : fmt::format("@!{} mov.u32 %ks_on, 0;\n", predicate);
}

std::string load_address(std::string_view guard, const Operand& operand, Space space) {
  std::string_view form = "mov.u64 %ks_address, {};\n";
  if (operand.space.value_or(Space::global) != Space::global) {
    // Its register may have 32 bits or 64.
    form = operand.base.starts_with('%') ? "cvt.u64.u32 %ks_address, {};\n"
                                         : "mov.u32 %ks_r, {};\ncvt.u64.u32 %ks_address, %ks_r;\n";
  }
  std::string code = fmt::format(fmt::runtime(form), operand.base);
  if (!operand.offset.empty())
    code += fmt::format("add.s64 %ks_address, %ks_address, {};\n", operand.offset);
  code += "mov.u32 %ks_on, 1;\n" + only_if(guard);
  if (operand.unless_zero.starts_with("%p")) {
    code += only_if(fmt::format("!{}", operand.unless_zero));
  } else if (!operand.unless_zero.empty()) {
    code += fmt::format("setp.ne.u32 %ks_p, {}, 0;\n", operand.unless_zero) + only_if("%ks_p");
  }
  if (!operand.space) {
    code += fmt::format(
        "isspacep.{0} %ks_p, %ks_address;\n{1}"
        "@%ks_p cvta.to.{0}.u64 %ks_address, %ks_address;\n",
        name_of(space), only_if("%ks_p"));
  }
  return code;
}

Probed instrument(std::string_view whole_ptx, const std::string& symbol, Probes probes,
                  const assembly::FileNamer& name_file, int registers) {
  Probed probed{{probes, symbol}};
  const std::string ptx = assembly::only_kernel(whole_ptx, symbol);
  const std::vector<Routine> routines = assembly::parse_ptx(ptx, name_file).routines;
  const auto kernel = std::ranges::find(routines, symbol, &Routine::symbol);
  if (kernel == routines.end()) return probed;

  constexpr std::array adders{add_count_probes, add_clock_probes, add_event_probes};
  const std::vector<const Routine*> reached = reached_from(*kernel, routines, ptx);
  Rewriter rewriter(ptx, probed);
  rewriter.insert(end_of_header(ptx), text_of(probes));
  for (const Routine& routine : routines) {
    const bool has_own_cap =
        assembly::Span{routine.span.begin, routine.brace}.in(ptx).find(".maxnreg") != ptx.npos;
    if (probes == Probes::clocks && routine.is_kernel && registers > 0 && !has_own_cap) {
      // They are given out in eights, and 32 are never too many.
      rewriter.insert(routine.brace,
                      fmt::format(".maxnreg {}\n", std::clamp((registers + 7) / 8 * 8, 32, 255)));
    }
    if (std::ranges::count(reached, &routine) > 0)
      adders.at(static_cast<std::size_t>(probes))(rewriter, routine);
  }
  rewriter.insert(ptx.size(), "");
  probed.code.sites = probed.sites.size();
  return probed;
}

}  // namespace kernelscope::trace
