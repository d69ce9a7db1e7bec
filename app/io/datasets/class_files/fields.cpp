// The fields that the forms of a class file share.
#include <charconv>
#include <limits>

#include "app/base/text.hpp"
#include "app/io/datasets/class_files/forms.hpp"

namespace kernelscope::io {
namespace {

std::optional<std::uint32_t> in_base(std::string_view text, int base) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

// As they are written.
std::vector<std::string_view> fields_of(std::string_view line, std::string_view marks) {
  std::vector<std::string_view> fields;
  std::size_t start = 0;
  std::size_t first_letter = line.find_first_not_of(' ');
  bool is_quoted = false;
  for (std::size_t i = 0; i <= line.size(); ++i) {
    if (i < line.size()) {
      // A quote within a field, as in 12" pipe, opens nothing.
      if (line[i] == '"' && line[first_letter] == '"') is_quoted = !is_quoted;
      if (is_quoted || marks.find(line[i]) == std::string_view::npos) continue;
    }
    if (i > start || marks != " ") fields.push_back(line.substr(start, i - start));
    start = i + 1;
    if (first_letter < start) first_letter = line.find_first_not_of(' ', start);
  }
  return fields;
}

}  // namespace

void fail_with_class_forms(std::string_view cause) {
  fail(
      "{}; a class file is one name a line, lines of ID,CLASS,NAME, a table with a header such as "
      "id,name or name,r,g,b, Ultralytics' YAML with names, or CVAT's labelmap",
      cause);
}

void fail_name_or_comment() {
  fail(
      "this could be a name or a comment; put a name that begins with # in quotes, or a space "
      "after a comment's #");
}

std::vector<std::string> split_columns(std::string_view line, std::string_view marks) {
  std::vector<std::string> columns;
  for (const std::string_view field : fields_of(line, marks))
    columns.push_back(unquote(trim(field)));
  return columns;
}

// In "1,cat, tabby" only the comma within the name has a space after it.
void require_whole_name(std::string_view line, std::string_view marks, std::size_t place) {
  const std::vector<std::string_view> fields = fields_of(line, marks);
  if (place + 1 >= fields.size() || trim(fields[place]).starts_with('"')) return;
  if (fields[place + 1].starts_with(' ') &&
      !(place > 0 ? fields[place] : fields.back()).starts_with(' ')) {
    fail("'{}' may be part of the name; put the name in quotes", trim(fields[place + 1]));
  }
}

std::string unquote(std::string_view field) {
  if (field.size() < 2 || !field.starts_with('"') || !field.ends_with('"'))
    return std::string(field);
  std::string text;
  for (std::size_t i = 1; i + 1 < field.size(); ++i) {
    // A quote that is not doubled, as in "a" or "b", shows that the outer two are no pair.
    if (field[i] == '"') {
      ++i;
      if (field[i] != '"') return std::string(field);
    }
    text += field[i];
  }
  return text;
}

std::optional<std::uint32_t> whole_number(std::string_view text) {
  const std::size_t point = text.find('.');
  if (point != std::string_view::npos &&
      (point + 1 == text.size() ||
       text.find_first_not_of('0', point + 1) != std::string_view::npos)) {
    return std::nullopt;
  }
  return in_base(text.substr(0, point), 10);
}

std::optional<std::uint32_t> parse_color(std::string_view text) {
  if (text.starts_with('#')) text.remove_prefix(1);
  if (const auto hex = in_base(text, 16); hex && text.size() == 6) {
    return id_of_color(*hex >> 16U, *hex >> 8U & 255U, *hex & 255U);
  }
  if (text.starts_with("rgb")) text.remove_prefix(3);
  std::vector<std::uint32_t> levels;
  for (const std::string& field : split_columns(text, ",; ()[]")) {
    if (field.empty()) continue;
    const std::optional<std::uint32_t> level = whole_number(field);
    if (!level || *level > 255) return std::nullopt;
    levels.push_back(*level);
  }
  if (levels.size() != 3) return std::nullopt;
  return id_of_color(levels[0], levels[1], levels[2]);
}

std::uint32_t add_class_ids(ClassMap& map, std::string_view ids,
                            std::optional<std::uint32_t> number) {
  const std::size_t dash = ids.find('-');
  const std::optional<std::uint32_t> first = whole_number(ids.substr(0, dash));
  const std::optional<std::uint32_t> last = whole_number(ids.substr(dash + 1));
  if (ids != "*" && (!first || !last || *first > *last)) {
    fail("'{}' is not an id from 0 to {}, a range such as 10-19, or *", ids,
         std::numeric_limits<std::uint32_t>::max());
  }
  if (!number && first == last) number = first;
  if (!number) fail("{} needs a class number; write ID,CLASS,NAME", ids);
  if (first && last) {
    map.add_ids(*first, *last, *number);
  } else {
    map.add_others(*number);
  }
  return *number;
}

}  // namespace kernelscope::io
