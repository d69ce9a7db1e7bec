// One name a line, as in YOLO's classes.txt. Any text would pass for that, so it must be plain.
#include <algorithm>
#include <array>
#include <set>

#include "app/base/text.hpp"
#include "app/io/datasets/class_files/forms.hpp"

namespace kernelscope::io {
namespace {

using Lines = std::vector<ClassLine>;

bool is_quoted(std::string_view line) {
  return line.starts_with('"') && line.ends_with('"') && split_columns(line, ",;\t: ").size() == 1;
}

bool has_syntax(std::string_view line) {
  const std::size_t number_end = line.find_first_not_of("0123456789");
  const bool is_numbered =
      number_end > 0 && number_end != std::string_view::npos &&
      (line.substr(number_end).starts_with(". ") || line.substr(number_end).starts_with(") "));
  const bool is_tag = line.starts_with('<') && line.find('>') < line.size() &&
                      line.find_first_of("/ ") < line.size();
  return is_numbered || is_tag || line.find_first_of("{}=\t") != std::string_view::npos ||
         line.find_first_of("[\"") == 0 || line.starts_with("- ") || line.starts_with("* ") ||
         line == "---" || line.ends_with(':') || line.find(": ") != std::string_view::npos;
}

// Such as "car,3", "car:3", "car|3" and "car 255 0 0".
bool has_numbers_beside_it(std::string_view line) {
  const std::vector<std::string> fields = split_columns(line, ",;:|");
  const auto is_number = [](const std::string& field) { return whole_number(field).has_value(); };
  return (fields.size() > 1 && std::ranges::any_of(fields, is_number)) ||
         std::ranges::count_if(split_columns(line, " "), is_number) >= 3 ||
         line.find(" #") != std::string_view::npos;
}

// Some names have commas, as ImageNet's do, but not the same number on every line.
bool is_a_table(const Lines& lines) {
  const auto columns = [](const ClassLine& line) { return split_columns(line.text, ",;|").size(); };
  return columns(lines.front()) > 1 && std::ranges::all_of(lines, [&](const ClassLine& line) {
           return columns(line) == columns(lines.front());
         });
}

// "cat 1" and "dog 2" are ids after their names, but "zone 1" and "zone 2" are names.
bool has_ids_after_names(const Lines& lines) {
  std::set<std::string_view> stems;
  return lines.size() > 1 && std::ranges::all_of(lines, [&](const ClassLine& line) {
           const std::size_t space = line.text.rfind(' ');
           return space != std::string_view::npos && whole_number(line.text.substr(space + 1)) &&
                  stems.insert(line.text.substr(0, space)).second;
         });
}

bool is_header(std::string_view line) {
  constexpr auto titles =
      std::to_array<std::string_view>({"name", "names", "class", "classes", "class_name"});
  return std::ranges::count(titles, lower_case(unquote(line))) > 0;
}

}  // namespace

ClassMap read_class_names(const ClassFile& file) {
  for (const ClassLine& line : file.lines) {
    if (line.is_name_or_comment()) file.at(line, fail_name_or_comment);
  }
  Lines lines = file.content;
  const bool has_header = lines.size() > 1 && is_header(lines.front().text);
  if (has_header) lines.erase(lines.begin());
  const bool has_columns = !lines.empty() && (is_a_table(lines) || has_ids_after_names(lines));
  std::vector<std::string> names;
  for (const ClassLine& line : lines) {
    if (!is_quoted(line.text) &&
        (has_columns || has_syntax(line.text) || has_numbers_beside_it(line.text))) {
      file.at(line, [&] {
        fail_with_class_forms(fmt::format("'{}' is not plainly a name, or else needs quotes",
                                          line.text.substr(0, 60)));
      });
    }
    names.push_back(unquote(line.text));
  }
  ClassMap map = ClassMap::listed(names);
  if (has_header)
    map.notices.emplace_back("its first line is taken as a header, so the second names id 0");
  return map;
}

}  // namespace kernelscope::io
