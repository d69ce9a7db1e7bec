// An operation as data: what it reads and gives, and the values that it allows.
// Read these structs by their members' names: each may gain more.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "kernelscope/any_view.hpp"
#include "kernelscope/kernelscope.hpp"

namespace kernelscope {

enum class Kind : std::uint8_t {
  picture,    // gray, RGB, BGR, RGBA or BGRA, as deep as the version takes
  gray,       // likewise, and as an output as deep as the input
  magnitude,  // 8 bits of strength, such as a gradient's
  mask,       // 8 bits: foreground where not 0, and written as 0 or 255
  ids,        // any integers as an input, and 32 bits as an output
  table,      // a row for each object, and no image
  intensity,  // any numbers that a table sums up, as a second input that may be left out
  other,      // what an added operation gives, and no operation reads
  distance    // float32, which no operation reads
};

// The value of a word, such as "otsu", that takes the place of a number.
inline constexpr double no_number = -std::numeric_limits<double>::infinity();

// A parameter's second such word, such as "li", is the other infinity.
constexpr bool is_word(double value) { return value == no_number || value == -no_number; }

struct Parameter {
  enum class Type : std::uint8_t { flag, choice, whole, odd, real };
  struct Word {
    std::string_view text = {};
    double value = 0;
  };

  std::string_view name = {};
  std::string_view help = {};
  Type type = Type::real;
  double initial = 0;
  double least = 0;
  double most = std::numeric_limits<double>::max();
  std::vector<Word> words = {};  // a choice's values, or those allowed beside a range
  std::string_view needs = {};   // it is read only while that parameter is not its initial
  std::string_view unless = {};  // and only while this one is
  bool is_of_input = false;      // it is about a chain's input, so only the first step reads it
  bool needs_word = false;       // what it needs must be a word, and no number

  [[nodiscard]] bool allows(double value) const;
  [[nodiscard]] std::string allowed() const;  // "odd, from 1 to 31"
  [[nodiscard]] const Word* word_for(double value) const;
};

// An allowed value for each parameter of one operation, at first the initial ones.
class Values {
 public:
  Values() : Values(Operation{}) {}
  explicit Values(Operation operation);

  [[nodiscard]] Operation operation() const { return operation_; }

  // These throw an ArgumentError that lists the names, or says what is allowed.
  [[nodiscard]] double operator[](std::string_view name) const;
  Values& set(std::string_view name, double value);
  Values& set(std::string_view name, std::string_view word);

  // Whether the operation reads that parameter, given the others.
  [[nodiscard]] bool reads(std::string_view name) const;

  // What the operation's first input must be, with these values.
  [[nodiscard]] Kind input() const;

  // As Description::output_shape(). Ids that stay ids keep their type.
  [[nodiscard]] AnyView output_shape(Size size, Sample input) const;

  friend bool operator==(const Values&, const Values&) = default;

 private:
  Operation operation_;
  std::array<double, 16> values_ = {};
};

struct Description {
  Operation operation = {};  // the table fills it in
  std::string_view summary = {};
  std::vector<Kind> inputs = {};
  Kind output = {};
  bool keeps_kind =
      false;  // its output is of its input's kind, so a mask stays a mask, and ids stay ids
  std::string_view ids_flag = {};  // the parameter that makes it read ids, if it has one
  bool has_sums = false;           // each row of its table has Sums beside its Box
  std::vector<Parameter> parameters = {};
  std::vector<std::string_view> figures = {};  // the 32-bit numbers that it gives for each image
  int most_side =
      1 << 24;  // of an image. Coordinates with a tile and its halo added must fit an int.

  // Throws an ArgumentError that lists the names.
  [[nodiscard]] const Parameter& parameter(std::string_view name) const;

  // The size and type of the output for such an input. Empty in size for a table.
  [[nodiscard]] AnyView output_shape(Size size, Sample input = Sample::u8) const;
};

const Description& describe(Operation operation);

// Makes an operation of the caller's known to describe(), name_of() and Values until the process
// ends, so the texts must last as long. It has no versions, and is not among operations(). Throws
// an Error once the enum has no value left.
Operation add_operation(std::string_view name, Description description);

}  // namespace kernelscope
