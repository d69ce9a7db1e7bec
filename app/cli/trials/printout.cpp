#include "app/cli/trials/printout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "app/base/text.hpp"
#include "app/cli/console.hpp"

namespace kernelscope::cli {

void Printout::caption(std::string_view text) {
  if (format_ != TableFormat::table) {
    print_detail(fmt::format("{}\n", text));
    return;
  }
  print_result(fmt::format("{}{}\n", has_header_ ? "\n" : "", text));
  has_header_ = false;
}

void Printout::add(const Row& row) {
  std::vector<std::string> texts;
  texts.reserve(columns_.size());
  for (const Field& column : columns_) texts.push_back(text_of(column, row));
  const std::string_view separator = format_ == TableFormat::json ? ",\n" : "";
  print_result((has_header_ ? std::string(separator) : header()) + line(texts));
  has_header_ = true;
}

void Printout::finish() {
  if (format_ == TableFormat::table) return;
  if (!has_header_) print_result(header());
  if (format_ == TableFormat::json) print_result("\n]\n");
}

std::string Printout::header() const {
  if (format_ == TableFormat::json) return "[\n";
  std::vector<std::string> names;
  names.reserve(columns_.size());
  for (const Field& column : columns_) {
    names.emplace_back(format_ == TableFormat::csv ? column.key : column.heading);
  }
  return line(names);
}

std::string Printout::line(const std::vector<std::string>& texts) const {
  if (format_ == TableFormat::csv) return fmt::format("{}\n", fmt::join(texts, ","));
  if (format_ == TableFormat::json) return fmt::format("  {{{}}}", fmt::join(texts, ", "));
  std::string text;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const Field& column = columns_[i];
    if (column.heading.empty()) continue;
    text += column.decimals < 0 ? fmt::format("{:<{}}  ", texts[i], column.width)
                                : fmt::format("{:>{}}  ", texts[i], column.width);
  }
  text.erase(text.find_last_not_of(' ') + 1);
  return text + '\n';
}

std::string Printout::text_of(const Field& column, const Row& row) const {
  const auto cell = row.find(column.key);
  const bool is_blank = cell == row.end() || !std::isfinite(cell->second.number);
  std::string text;
  if (is_blank) {
    text = format_ == TableFormat::json ? "null" : "";
  } else if (column.decimals >= 0) {
    text = fmt::format("{:.{}f}", cell->second.number, column.decimals);
  } else if (format_ == TableFormat::table) {
    text = cell->second.text;
  } else {
    text =
        format_ == TableFormat::csv ? csv_path(cell->second.text) : json_string(cell->second.text);
  }
  return format_ == TableFormat::json ? fmt::format("\"{}\": {}", column.key, text) : text;
}

}  // namespace kernelscope::cli
