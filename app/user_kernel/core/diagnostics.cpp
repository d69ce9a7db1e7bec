#include "app/user_kernel/core/diagnostics.hpp"

#include <algorithm>
#include <charconv>
#include <iomanip>
#include <optional>
#include <tuple>
#include <utility>

#include "app/base/text.hpp"

namespace kernelscope::user_kernel {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

struct LogEntry {
  std::string_view file;
  Diagnostic diagnostic;
};

// "file(12): error: text", "file(12): warning #177-D: text" or "ptxas error   : text". Excerpts of
// the source are indented.
std::optional<LogEntry> parse_entry(std::string_view line) {
  if (line.empty() || line.front() == ' ' || line.front() == '\t') return std::nullopt;
  LogEntry entry;
  std::string_view rest = line;
  if (const std::size_t close = line.find("): "); close != nowhere && !line.starts_with("ptxas")) {
    const std::size_t open = line.rfind('(', close);
    if (open == nowhere) return std::nullopt;
    entry.file = line.substr(0, open);
    std::from_chars(line.data() + open + 1, line.data() + close, entry.diagnostic.line);
    rest = line.substr(close + 3);
  }
  const std::size_t colon = rest.find(": ");
  if (colon == nowhere) return std::nullopt;
  const std::string_view severity = rest.substr(0, colon);
  entry.diagnostic.is_error =
      severity.find("error") != nowhere || severity.find("fatal") != nowhere;
  if (!entry.diagnostic.is_error && severity.find("warning") == nowhere) return std::nullopt;
  entry.diagnostic.message = rest.substr(colon + 2);
  return entry;
}

// Of an error in a template, from "instantiation of ... at line 12 of file" or "file(12): here".
// 0 if that line of the log names no line of this file.
int line_that_asked(std::string_view line, std::string_view name) {
  constexpr std::string_view at = " at line ";
  if (line.starts_with(concat(name, "(")) && line.ends_with("): here"))
    return static_cast<int>(leading_number(line.substr(name.size() + 1)));
  const std::size_t place = line.rfind(at);
  if (place == nowhere || !line.ends_with(concat(" of ", name))) return 0;
  return static_cast<int>(leading_number(line.substr(place + at.size())));
}

// "file(12): note #2703-D: text", if it is about that file.
std::optional<Diagnostic> parse_note(std::string_view line, std::string_view name) {
  if (line.find("note #2431-D") != nowhere) {
    return Diagnostic{.message =
                          "describe() does not end: the compiler, which runs it, gave up. Look for "
                          "an endless loop or recursion, and use op.repeat() for many launches"};
  }
  if (!line.starts_with(concat(name, "("))) return std::nullopt;
  const std::string_view text = text_after(text_after(line, "): note #"), ": ");
  if (text.empty()) return std::nullopt;
  return Diagnostic{.line = static_cast<int>(leading_number(line.substr(name.size() + 1))),
                    .message = concat("describe() runs in the compiler, which says: ", text)};
}

// What to add to an error about a header that is not there.
std::string_view advice_on_header(std::string_view message) {
  if (message.find("open source file") == nowhere) return "";
  const std::string_view header = text_after(message, "\"");
  if (header.starts_with("cuda"))
    return "; it needs the CUDA Toolkit's headers beside NVRTC, such as conda-forge's cuda-cccl "
           "and cuda-cudart-dev";
  if (header.substr(0, header.find('"')).find('.') != nowhere) return "";
  return "; a kernel has none of the host's library, but min, max and the like need no header, and "
         "the toolkit has <cuda/std/...>";
}

// The number just before those words, or 0.
std::size_t number_before(std::string_view text, std::string_view words) {
  const std::size_t end = text.find(words);
  if (end == nowhere) return 0;
  return leading_number(text.substr(text.find_last_not_of("0123456789", end - 1) + 1));
}

}  // namespace

std::vector<Diagnostic> parse_log(std::string_view log, std::string_view name,
                                  std::string_view source) {
  std::vector<Diagnostic> diagnostics;
  std::string_view lacking;
  std::optional<Diagnostic> cause;
  bool needs_a_line = false;
  for (const std::string_view line : lines_of(log)) {
    std::optional<LogEntry> entry = parse_entry(line);
    if (!entry) {
      // Only a note says why describe() could not be worked out.
      if (lacking == required_parts_of_format_2 && !cause) cause = parse_note(line, name);
      if (needs_a_line && diagnostics.back().line == 0)
        diagnostics.back().line = line_that_asked(line, name);
      continue;
    }
    auto& [file, diagnostic] = *entry;
    needs_a_line = false;
    if (diagnostic.message.find("ks::internal::kernel_named") != nowhere) continue;  // an echo
    // NVRTC appends the names that the program asked for under the first file name.
    if (file == "__nv_name_map" || file == "kernelscope_exports.cuh") {
      if (diagnostic.is_error && lacking.empty())
        lacking = file == "__nv_name_map" ? required_parts : required_parts_of_format_2;
      continue;
    }
    if (file != name) {
      const int line_there = std::exchange(diagnostic.line, 0);
      needs_a_line = file.starts_with("kernelscope") && file.ends_with(".cuh");
      if (!file.empty() && !needs_a_line) {
        diagnostic.message = concat("in ", file, ":", line_there, ": ", diagnostic.message);
      }
    }
    diagnostic.message += advice_on_header(diagnostic.message);
    diagnostics.push_back(std::move(diagnostic));
  }
  // After any other error the missing names are only its echo.
  const bool has_errors = std::ranges::any_of(diagnostics, &Diagnostic::is_error);
  if ((has_errors || !lacking.empty()) && source.find("__global__") != nowhere &&
      source.find("KERNELSCOPE_FORMAT") == nowhere && source.find("ks::") == nowhere) {
    diagnostics.push_back({.message = std::string(advice_for_plain_cuda)});
  } else if (!lacking.empty() && !has_errors) {
    diagnostics.push_back(cause.value_or(Diagnostic{.message = std::string(lacking)}));
  }
  // A launch repeats a mistake for each of its arguments.
  const auto repeats = std::ranges::unique(
      diagnostics, {}, [](const Diagnostic& each) { return std::tie(each.line, each.message); });
  diagnostics.erase(repeats.begin(), repeats.end());
  return diagnostics;
}

Entry parse_usage(std::string_view log, const std::string& symbol) {
  std::string_view about = text_after(log, concat("Compiling entry function '", symbol, "'"));
  about = about.substr(0, about.find('\n', about.find(" registers")));
  return {.symbol = symbol,
          .registers = static_cast<int>(number_before(about, " registers")),
          .shared_bytes = number_before(about, " bytes smem"),
          .local_bytes = number_before(about, " bytes stack frame")};
}

std::string format_diagnostics(const std::vector<Diagnostic>& diagnostics, std::string_view path,
                               std::string_view source) {
  const std::vector<std::string_view> lines = lines_of(source);
  std::string text;
  for (const auto& [is_error, line, message] : diagnostics) {
    text += concat(text.empty() ? "" : "\n", path, line > 0 ? concat(":", line) : "", ": ",
                   is_error ? "error" : "warning", ": ", message);
    if (line > 0 && std::cmp_less_equal(line, lines.size())) {
      text += concat('\n', std::setw(5), line, " | ", lines[line - 1]);
    }
  }
  return text;
}

}  // namespace kernelscope::user_kernel
