// Reads what nvdisasm prints. A comment gives the line of PTX that all after it comes from:
//
//   //## File ".nv_debug_ptx_txt", line 41
//   /*0010*/  S2R R12, SR_CTAID.X ;
//
// The PTX then gives the place. nvdisasm could follow inlined calls itself, with -gi, but on some
// code of CUDA 12 that never ends, and takes all the memory there is.
#include "app/base/text.hpp"
#include "app/code/assembly/listing.hpp"
#include "app/code/assembly/symbols.hpp"

namespace kernelscope::assembly {
namespace {

int ptx_line_in(std::string_view comment, const Ptx& ptx) {
  const std::int64_t line = leading_number(text_after(comment, ".nv_debug_ptx_txt\", line "));
  return line >= 1 && line <= std::ssize(ptx.places) ? static_cast<int>(line) : 0;
}

void drop_padding(std::vector<Statement>& statements) {
  while (!statements.empty() && (statements.back().is_label || statements.back().text == "NOP")) {
    statements.pop_back();
  }
}

}  // namespace

std::vector<Routine> parse_sass(std::string_view text, const Ptx& ptx) {
  std::vector<Routine> routines;
  int ptx_line = 0;
  for (std::string_view line : split_lines(text)) {
    line = trim(line);
    if (line.starts_with(".text.") && line.ends_with(':')) {
      line.remove_suffix(1);
      const std::string_view symbol = text_after(line, ".text.");
      routines.push_back({.name = short_name(symbol), .symbol = std::string(symbol)});
    } else if (routines.empty()) {
      continue;
    } else if (line.starts_with("//## File")) {
      ptx_line = ptx_line_in(line, ptx);
    } else if (line.starts_with("/*")) {
      const std::string_view rest = text_after(line, "*/");
      routines.back().statements.push_back(
          {.text = readable(rest.substr(0, rest.rfind(';'))),
           .place = ptx_line > 0 ? ptx.places[ptx_line - 1] : nullptr,
           .ptx_line = ptx_line});
    } else if (line.ends_with(':')) {
      // Any other label begins a function. The compiler's own, such as a slow root, have no lines.
      const bool is_within_function = line.starts_with(".L");
      if (!is_within_function) ptx_line = 0;
      std::vector<Statement>& statements = routines.back().statements;
      if (is_within_function || !statements.empty())
        statements.push_back({readable(line), nullptr, true});
    }
  }
  for (Routine& routine : routines) drop_padding(routine.statements);
  return routines;
}

}  // namespace kernelscope::assembly
