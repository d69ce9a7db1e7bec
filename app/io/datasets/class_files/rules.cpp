// Lines of IDS,CLASS[,NAME] or ID,NAME, after any title and header.
#include <algorithm>
#include <map>
#include <span>

#include "app/base/text.hpp"
#include "app/io/datasets/class_files/forms.hpp"

namespace kernelscope::io {
namespace {

// What follows the ids separates all of a line's fields, and no other mark does.
struct Rule {
  explicit Rule(const ClassLine& whole) : line(whole) {
    const std::string_view text = line.text;
    const std::size_t end = std::min(text.find_first_of(",;\t: "), text.size());
    const std::string_view next =
        text.substr(std::min(text.find_first_not_of(' ', end), text.size()), 1);
    mark = next.find_first_of(",;\t:") == 0 ? next : " ";
    fields = split_columns(text, mark);
    if (fields.size() > 1) number = whole_number(fields[1]);
  }

  [[nodiscard]] bool is_one() const {
    const std::string& ids = fields.front();
    return fields.size() > 1 && !ids.empty() && ids != "-" &&
           (whole_number(ids) || ids.find_first_not_of("0123456789-*") == std::string::npos);
  }

  // Otherwise the name is all the rest of the line.
  [[nodiscard]] bool has_columns() const { return mark.find_first_of(column_marks) == 0; }
  [[nodiscard]] std::size_t name_place() const { return number ? 2 : 1; }

  [[nodiscard]] std::string name() const {
    if (fields.size() <= name_place()) return "";
    if (has_columns()) return fields[name_place()];
    const std::string_view rest = text_after(line.text, mark);
    return unquote(number ? text_after(rest, mark) : rest);
  }

  ClassLine line;
  std::string_view mark;
  std::vector<std::string> fields;
  std::optional<std::uint32_t> number;  // of the class
};

void check_columns(const Rule& rule, const Rule& narrowest) {
  const std::vector<std::string>& fields = rule.fields;
  const bool has_more = rule.has_columns() && fields.size() > rule.name_place() + 1;
  if (!rule.number && (fields.size() < 2 || has_more ||
                       fields[1].find_first_not_of("0123456789-+.") == std::string::npos)) {
    fail_with_class_forms(fmt::format("'{}' is not a class number, and no header names the columns",
                                      fields[fields.size() > 1 ? 1 : 0]));
  }
  // As in "128,64,128,road", which would otherwise make 128 the name of class 64.
  const std::vector<std::string> words = split_columns(rule.name(), " \t");
  if (rule.number && whole_number(words[0]) &&
      (has_more || (rule.mark == " " && words.size() > 1))) {
    fail_with_class_forms("this could be a colour, and no header names the columns");
  }
  if (!has_more) return;
  require_whole_name(rule.line.text, rule.mark, rule.name_place());
  if (fields.size() != narrowest.fields.size())
    fail("it has more columns than line {}; put the name in quotes", narrowest.line.number);
}

// Without columns, "1 30 km/h" could be id 1 of class 30. It is not if the other lines have no
// class, or if "2 50 km/h" gives the same name to another class.
void check_numbers_before_names(const ClassFile& file, std::span<const Rule> rules) {
  const bool all_have_a_class =
      std::ranges::all_of(rules, [](const Rule& rule) { return rule.number.has_value(); });
  std::map<std::string, std::string> numbers_by_name;
  for (const Rule& rule : rules) {
    const std::string name = rule.name();
    if (rule.has_columns() || name.empty() || (rule.mark == ":" && !rule.number)) continue;
    const std::string& number = rule.fields[rule.name_place() - 1];
    if (rule.mark == ":" || (rule.number && !all_have_a_class) ||
        numbers_by_name.try_emplace(name, number).first->second != number) {
      file.at(rule.line, [&] {
        fail("the {} before '{}' may be part of the name; put the name in quotes", number, name);
      });
    }
  }
}

}  // namespace

std::optional<ClassMap> read_class_rules(const ClassFile& file) {
  const std::vector<Rule> lines(file.content.begin(), file.content.end());
  const auto first = std::ranges::find_if(lines, [&](const Rule& rule) {
    return rule.is_one() && (&rule == lines.data() || rule.has_columns());
  });
  if (first == lines.end()) return std::nullopt;
  for (const Rule& title : std::span(lines.begin(), first)) {
    // A row such as "car,3" or a header such as "kind,id" is no title.
    const std::vector<std::string> fields = split_columns(title.line.text, column_marks);
    if (fields.size() > 1 && (whole_number(fields[1]) || lower_case(fields[1]) == "id")) {
      file.at(title.line, [] { fail_with_class_forms("the id must come first"); });
    }
  }
  const std::span rules(first, lines.end());
  const Rule& narrowest =
      *std::ranges::min_element(rules, {}, [](const Rule& rule) { return rule.fields.size(); });
  check_numbers_before_names(file, rules);
  ClassMap map;
  for (const Rule& rule : rules) {
    file.at(rule.line, [&] {
      check_columns(rule, narrowest);
      map.add_name(add_class_ids(map, rule.fields.front(), rule.number), rule.name());
    });
  }
  return map;
}

}  // namespace kernelscope::io
