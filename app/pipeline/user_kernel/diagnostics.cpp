#include "app/pipeline/user_kernel/diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>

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

struct Entry {
  std::string_view file;
  Diagnostic diagnostic;
};

// "file(12): error: text", "file(12): warning #177-D: text" or "ptxas error   : text". Excerpts of
// the source are indented.
std::optional<Entry> parse_entry(std::string_view line) {
  if (line.empty() || line.front() == ' ' || line.front() == '\t') return std::nullopt;
  Entry entry;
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

}  // namespace

std::vector<Diagnostic> parse_log(std::string_view log, std::string_view name) {
  std::vector<Diagnostic> diagnostics;
  bool lacks_a_part = false;
  for (const std::string_view line : lines_of(log)) {
    std::optional<Entry> entry = parse_entry(line);
    if (!entry) continue;
    auto& [file, diagnostic] = *entry;
    // NVRTC appends the names that the program asked for under this file name.
    if (file == "__nv_name_map") {
      lacks_a_part |= diagnostic.is_error;
      continue;
    }
    if (file != name) {
      const int line_there = std::exchange(diagnostic.line, 0);
      if (!file.empty() && file != "kernelscope.cuh") {
        diagnostic.message = fmt::format("in {}:{}: {}", file, line_there, diagnostic.message);
      }
    }
    diagnostics.push_back(std::move(diagnostic));
  }
  // After any other error the missing names are only its echo.
  if (lacks_a_part && std::ranges::none_of(diagnostics, &Diagnostic::is_error)) {
    diagnostics.push_back({.message = std::string(required_parts)});
  }
  return diagnostics;
}

std::string format_diagnostics(const std::vector<Diagnostic>& diagnostics, std::string_view path,
                               std::string_view source) {
  const std::vector<std::string_view> lines = lines_of(source);
  std::string text;
  for (const auto& [is_error, line, message] : diagnostics) {
    text += fmt::format("{}{}{}: {}: {}", text.empty() ? "" : "\n", path,
                        line > 0 ? fmt::format(":{}", line) : "", is_error ? "error" : "warning",
                        message);
    if (line > 0 && std::cmp_less_equal(line, lines.size())) {
      text += fmt::format("\n{:5} | {}", line, lines[line - 1]);
    }
  }
  return text;
}

}  // namespace kernelscope::user_kernel
