// Rows of figures on standard output, as a table, CSV or JSON.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace kernelscope::cli {

enum class TableFormat : std::uint8_t { table, csv, json };

struct Field {
  std::string_view key;           // its name in CSV and JSON
  std::string_view heading = {};  // its name in a table, which leaves out a column that has none
  int width = 0;
  int decimals = -1;  // negative for text
};

struct Cell {
  Cell(std::string_view text) : text(text) {}
  Cell(std::string text) : text(std::move(text)) {}
  Cell(const char* text) : text(text) {}
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Cell(Number number) : number(static_cast<double>(number)) {}

  std::string text;
  double number = 0;
};

// By key. A cell that is missing is blank, or null.
using Row = std::map<std::string_view, Cell>;

// Prints each row as it comes.
class Printout {
 public:
  Printout(TableFormat format, std::vector<Field> columns)
      : format_(format), columns_(std::move(columns)) {}

  // Lines above the next rows. CSV and JSON send them to standard error.
  void caption(std::string_view text);
  void add(const Row& row);
  void finish();

  [[nodiscard]] TableFormat format() const { return format_; }

 private:
  [[nodiscard]] std::string header() const;
  [[nodiscard]] std::string line(const std::vector<std::string>& texts) const;
  [[nodiscard]] std::string text_of(const Field& column, const Row& row) const;

  TableFormat format_;
  std::vector<Field> columns_;
  bool has_header_ = false;
};

}  // namespace kernelscope::cli
