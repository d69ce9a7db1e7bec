// A table of classes whose header names its columns, in any order.
#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "app/base/text.hpp"
#include "app/io/datasets/class_files/forms.hpp"

namespace kernelscope::io {
namespace {

using Cells = std::vector<std::string>;

class TableHeader {
 public:
  using Column = std::optional<std::size_t>;

  explicit TableHeader(std::string_view line)
      : mark_(line.find_first_of(column_marks) < line.size()
                  ? line.substr(line.find_first_of(column_marks), 1)
                  : " ") {
    for (std::string title : split_columns(line, mark_)) {
      std::erase_if(title, [](char c) { return c == '_' || c == ' ' || c == '-'; });
      titles_.push_back(lower_case(title));
    }
    id = find({"id", "ids", "labelid", "pixelvalue", "value", "index", "idx"});
    number = find({"class", "classid", "category", "categoryid"});
    name = find({"name", "names", "classname", "classnames", "labelname", "label"});
    red = find({"r", "red"});
    green = find({"g", "green"});
    blue = find({"b", "blue"});
    color = find({"color", "colour", "rgb", "colorrgb", "rgbvalues", "hex"});
  }

  [[nodiscard]] bool has_color() const { return color || (red && green && blue); }

  // A title above the header may happen to have one of these words, but hardly two.
  [[nodiscard]] bool is_one() const {
    const std::array known = {id.has_value(), number.has_value(), name.has_value(), has_color()};
    return std::ranges::count(known, true) >= 2;
  }

  // Columns that spaces separate leave the spaces of a last name alone.
  [[nodiscard]] Cells split(std::string_view line) const {
    Cells cells = split_columns(line, mark_);
    for (std::size_t i = titles_.size(); is_spaced() && i < cells.size(); ++i) {
      cells[titles_.size() - 1].append(1, ' ').append(cells[i]);
    }
    cells.resize(std::max(cells.size(), titles_.size()));
    return cells;
  }

  void require_whole_cells(std::string_view line, const Cells& cells) const {
    const bool last_takes_the_rest = is_spaced() && (name == size() - 1 || color == size() - 1);
    if (cells.size() > size() && !last_takes_the_rest) {
      fail("it has more columns than the header; put a field that holds '{}' in quotes", mark_);
    }
    if (name && is_free(*name + 1)) require_whole_name(line, mark_, *name);
  }

  [[nodiscard]] bool is_free(std::size_t place) const {
    return place < titles_.size() &&
           std::ranges::count(std::array{id, number, name, red, green, blue, color}, place) == 0;
  }
  [[nodiscard]] bool is_spaced() const { return mark_ == " "; }
  [[nodiscard]] std::size_t size() const { return titles_.size(); }
  [[nodiscard]] const std::string& title(std::size_t place) const { return titles_.at(place); }

  Column id;
  Column number;
  Column name;
  Column red;
  Column green;
  Column blue;
  Column color;

 private:
  [[nodiscard]] Column find(std::initializer_list<std::string_view> words) const {
    for (const std::string_view word : words) {
      const auto found = std::ranges::find(titles_, word);
      if (found != titles_.end()) return found - titles_.begin();
    }
    return std::nullopt;
  }

  std::string mark_;
  Cells titles_;
};

struct TableRow {
  ClassLine line;
  Cells cells;
};

bool holds_numbers(const std::vector<TableRow>& rows, std::size_t column) {
  return std::ranges::all_of(rows, [&](const TableRow& row) {
    return row.cells[column].starts_with('-') || whole_number(row.cells[column]);
  });
}

// "class" and "label" head numbers as often as names. Columns with other titles count as they do
// with no header: ID,CLASS,NAME.
void settle_columns(TableHeader& header, const std::vector<TableRow>& rows, ClassMap& map) {
  if (header.number && !header.name && !holds_numbers(rows, *header.number)) {
    header.name = std::exchange(header.number, std::nullopt);
  } else if (header.name && !header.number && header.title(*header.name) == "label" &&
             holds_numbers(rows, *header.name)) {
    header.number = std::exchange(header.name, std::nullopt);
  }
  if (header.number && header.name && header.title(*header.number) == "category" &&
      !holds_numbers(rows, *header.number)) {
    header.number.reset();
  }
  if (!header.id && header.is_free(0) && !header.title(0).empty() && !header.has_color() &&
      holds_numbers(rows, 0)) {
    header.id = 0;
  }
  if (header.id != 0U) return;
  if (!header.number && header.is_free(1) && holds_numbers(rows, 1)) {
    header.number = 1;
    map.notices.push_back(
        fmt::format("its column '{}' is taken as the class numbers", printable(header.title(1))));
  }
  if (!header.name && header.is_free(header.number ? 2 : 1)) header.name = header.number ? 2 : 1;
}

void add_row(const TableHeader& header, const Cells& cells, ClassMap& map) {
  const auto cell = [&](TableHeader::Column column) { return column ? cells[*column] : ""; };
  if (cell(header.id).starts_with('-')) return;  // a negative id never gets a box
  std::optional<std::uint32_t> number = whole_number(cell(header.number));
  if (header.number && !number) fail("'{}' is not a class number", cell(header.number));
  if (header.id) {
    number = add_class_ids(map, cell(header.id), number);
  } else {
    number = number.value_or(map.names().size());
    if (!map.names().contains(*number)) map.add_ids(*number, *number, *number);
  }
  map.add_name(*number, cell(header.name));
  const std::string color = header.color ? cell(header.color)
                                         : fmt::format("{} {} {}", cell(header.red),
                                                       cell(header.green), cell(header.blue));
  if (const std::optional<std::uint32_t> known = parse_color(color)) {
    map.add_color(*known, *number);
  } else if (header.has_color() && !header.id) {
    fail("'{}' is not a colour such as #ff8000 or 255 128 0", color);
  }
}

}  // namespace

std::optional<ClassMap> read_class_table(const ClassFile& file) {
  const auto is_data = [](const ClassLine& line) {
    return line.text.find_first_of("0123456789*") == 0;
  };
  const auto first = std::ranges::find_if(file.lines, [&](const ClassLine& line) {
    return is_data(line) || (!line.is_comment() && TableHeader(line.text).is_one());
  });
  if (first == file.lines.end() || is_data(*first)) return std::nullopt;
  TableHeader header(first->text);
  std::vector<TableRow> rows;
  std::optional<ClassLine> unsure;
  for (const ClassLine& line : std::span(first + 1, file.lines.end())) {
    TableRow row{line, header.split(line.text)};
    if (!line.is_comment() || (header.color == 0U && parse_color(row.cells[0]))) {
      rows.push_back(std::move(row));
    } else if (line.is_name_or_comment()) {
      unsure = unsure.value_or(line);
    }
  }
  ClassMap map;
  settle_columns(header, rows, map);
  map.ids_are_places = !header.id;
  map.states_numbers = header.number.has_value();
  if (unsure && header.name == 0U) file.at(*unsure, fail_name_or_comment);
  for (const TableRow& row : rows) {
    file.at(row.line, [&] {
      header.require_whole_cells(row.line.text, row.cells);
      add_row(header, row.cells, map);
    });
  }
  return map;
}

}  // namespace kernelscope::io
