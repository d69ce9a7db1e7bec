// Reads PTX. A `.loc` gives the place of all that follows it, and may name the call that it was
// inlined at, which an earlier one has introduced:
//
//   .loc 1 17 3
//   .loc 2 56 3, function_name $L__info_string0, inlined_at 1 17 3
//   setp.gt.s32 %p19, %r3, 0;
#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "app/base/text.hpp"
#include "app/code/assembly/listing.hpp"
#include "app/code/assembly/symbols.hpp"

namespace kernelscope::assembly {
namespace {

// With its colon. One before a directive, such as a table of branch targets, is part of that.
std::string_view label_before(std::string_view line) {
  const std::size_t colon = line.find_first_of(":. \t");
  if (colon == line.npos || line[colon] != ':') return {};
  return trim(line.substr(colon + 1)).starts_with('.') ? "" : line.substr(0, colon + 1);
}

class PtxReader {
 public:
  // The table of files may come last.
  PtxReader(std::string_view text, const FileNamer& name_file) : text_(text) {
    const std::vector<std::string_view> lines = split_lines(text);
    for (const std::string_view line : lines) {
      if (!trim(line).starts_with(".file")) continue;
      const std::string_view path = text_after(line, "\"");
      files_[leading_number(text_after(line, ".file"))] = name_file(path.substr(0, path.find('"')));
    }
    for (const std::string_view line : lines) {
      read(trim(line.substr(0, line.find("//"))));
      ptx.places.push_back(depth_ > 0 ? place_ : nullptr);
    }
  }

  Ptx ptx;

 private:
  [[nodiscard]] std::size_t offset_of(std::string_view part) const {
    return part.data() - text_.data();
  }

  void read(std::string_view line) {
    if (line.empty()) return;
    if (depth_ == 0) {
      read_heading(line);
    } else if (line.starts_with(".loc") && !line.starts_with(".local")) {
      read_place(text_after(line, ".loc"));
    } else if (in_routine_) {
      read_statements(line);
      ptx.routines.back().span.end = offset_of(line) + line.size();
    }
    depth_ += std::ranges::count(line, '{') - std::ranges::count(line, '}');
  }

  // As in ".entry NAME(" or ".func (.param .b32 result) NAME(". A declaration has no body.
  void read_heading(std::string_view line) {
    std::string_view rest = text_after(line, ".entry ");
    if (rest.empty()) rest = text_after(line, ".func ");
    if (rest.starts_with('(')) rest = text_after(rest, ")");
    if (!rest.empty()) {
      const std::string symbol(trim(rest.substr(0, rest.find('('))));
      heading_ = {.name = short_name(symbol),
                  .is_kernel = line.find(".entry ") != line.npos,
                  .symbol = symbol,
                  .span = {offset_of(line)}};
    }
    if (line.ends_with(';')) heading_.reset();
    if (!line.starts_with('{')) return;
    in_routine_ = heading_.has_value();
    if (heading_) ptx.routines.emplace_back(*heading_).brace = offset_of(line);
    heading_.reset();
    place_.reset();
    unfinished_.clear();
  }

  void read_place(std::string_view text) {
    const std::string_view spot = text.substr(0, text.find(','));
    const auto line = static_cast<int>(leading_number(text_after(spot, " ")));
    place_ = spots_[text_after(text, "inlined_at")];
    // Line 0 is code of the compiler's own making.
    if (line > 0) {
      place_ = std::make_shared<const Place>(Place{files_[leading_number(spot)], line, place_});
    }
    spots_[spot] = place_;
  }

  // A call runs over several lines, and inline assembly puts several statements on one.
  void read_statements(std::string_view line) {
    std::vector<Statement>& statements = ptx.routines.back().statements;
    while (!line.empty()) {
      if (unfinished_.empty()) {
        line.remove_prefix(std::min(line.find_first_not_of("{} \t"), line.size()));
        begin_ = offset_of(line);
        first_line_ = static_cast<int>(ptx.places.size()) + 1;
        if (const std::string_view label = label_before(line); !label.empty()) {
          statements.push_back({std::string(label), nullptr, true});
          line.remove_prefix(label.size());
          continue;
        }
      }
      const std::size_t end = line.find(';');
      if (!line.empty()) unfinished_.append(line.substr(0, end)).append(" ");
      if (end == line.npos) return;
      const std::string text = readable(std::exchange(unfinished_, ""));
      const bool is_directive = text.starts_with('.') || text.find(": .") != std::string::npos;
      if (!text.empty() && !is_directive)
        statements.push_back({text, place_, false, {begin_, offset_of(line) + end}, first_line_});
      line.remove_prefix(end + 1);
    }
  }

  std::string_view text_;
  std::map<std::int64_t, std::string> files_;
  std::map<std::string_view, std::shared_ptr<const Place>> spots_;  // by "FILE LINE COLUMN"
  std::shared_ptr<const Place> place_;
  std::optional<Routine> heading_;
  std::string unfinished_;
  std::size_t begin_ = 0;  // of that statement
  int first_line_ = 0;     // likewise
  std::ptrdiff_t depth_ = 0;
  bool in_routine_ = false;
};

}  // namespace

Ptx parse_ptx(std::string_view text, const FileNamer& name_file) {
  return PtxReader(text, name_file).ptx;
}

std::string only_kernel(std::string_view ptx, std::string_view symbol) {
  if (ptx.find(symbol) == ptx.npos) return "";
  const Ptx parsed = parse_ptx(ptx, [](std::string_view /*path*/) { return ""; });
  if (std::ranges::count(parsed.routines, symbol, &Routine::symbol) == 0) return "";
  std::string kept;
  std::size_t copied = 0;
  for (const Routine& routine : parsed.routines) {
    if (!routine.is_kernel || routine.symbol == symbol) continue;
    kept.append(Span{copied, routine.span.begin}.in(ptx));
    kept.append(std::ranges::count(routine.span.in(ptx), '\n'), '\n');
    copied = routine.span.end;
  }
  return kept.append(ptx.substr(copied));
}

}  // namespace kernelscope::assembly
