// The forms of a class file. Each reader gives nothing for a file that is not in its form, and
// throws a FileError for a mistake in one that is.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/base/fail.hpp"
#include "app/base/text.hpp"
#include "app/io/datasets/classes.hpp"

namespace kernelscope::io {

// Of a file, and of the names that YAML's aliases make of it.
inline constexpr std::size_t most_class_mebibytes = 4;

struct ClassLine {
  std::string_view text;  // not empty
  std::size_t number;

  [[nodiscard]] bool is_comment() const { return trim(text).starts_with('#'); }

  // As "#1 bolt" is, where a line begins with a name.
  [[nodiscard]] bool is_name_or_comment() const {
    const std::size_t after_marks = text.find_first_not_of('#');
    return text.starts_with('#') && after_marks < text.size() && text[after_marks] != ' ';
  }
};

struct ClassFile {
  // Runs `work`, and puts the line's place before what it throws.
  template <class Work>
  void at(const ClassLine& line, Work work) const {
    naming_errors(fmt::format("{}, line {}", name, line.number), work);
  }

  std::string name;
  std::string_view text;
  std::vector<ClassLine> lines = {};    // with comments, which a colour such as #ff0000 looks like
  std::vector<ClassLine> content = {};  // without
};

std::optional<ClassMap> read_yaml_classes(const ClassFile& file);
std::optional<ClassMap> read_cvat_labelmap(const ClassFile& file);
std::optional<ClassMap> read_class_table(const ClassFile& file);
std::optional<ClassMap> read_class_rules(const ClassFile& file);

// The last form, so it refuses what is not plainly one name a line.
ClassMap read_class_names(const ClassFile& file);

[[noreturn]] void fail_with_class_forms(std::string_view cause);
[[noreturn]] void fail_name_or_comment();

// Throws unless the name is the whole of its column. `marks` separate the columns, and the line's
// `place` holds the name.
void require_whole_name(std::string_view line, std::string_view marks, std::size_t place);

// ",", ";" and tab.
inline constexpr std::string_view column_marks = ",;\t";

// Trimmed and without their quotes, within which no mark counts.
std::vector<std::string> split_columns(std::string_view line, std::string_view marks);
std::string unquote(std::string_view field);

// Also as a spreadsheet writes it: 7.0.
std::optional<std::uint32_t> whole_number(std::string_view text);

// "255,0,0", "(255, 0, 0)", "255 0 0" or "#ff0000", as an id.
std::optional<std::uint32_t> parse_color(std::string_view text);

// `ids` is 7, 1000-1999 or *. Without a number, a single id is its own class. Returns the class.
std::uint32_t add_class_ids(ClassMap& map, std::string_view ids,
                            std::optional<std::uint32_t> number);

}  // namespace kernelscope::io
