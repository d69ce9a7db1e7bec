// An operation as data. Commands, sliders, stored settings and tests are all made from this.
// Read these structs by their members' names: each may gain more.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernelscope/any_view.hpp"
#include "kernelscope/kernelscope.hpp"

namespace kernelscope {

enum class Kind : std::uint8_t {
  picture,    // 8-bit channels: gray, RGB, BGR, RGBA or BGRA
  gray,       // 8 bits
  magnitude,  // 8 bits of strength, such as a gradient's
  mask,       // 8 bits: foreground where not 0, and written as 0 or 255
  ids,        // any integers as an input, and 32 bits as an output
  table,      // a row for each object, and no image
  intensity,  // 8 or 16 bits that a table sums up, as a second input that may be left out
  other       // what an added operation gives, and no operation reads
};

// The value of a word, such as "otsu", that takes the place of a number.
inline constexpr double no_number = -std::numeric_limits<double>::infinity();

struct Parameter {
  enum class Type : std::uint8_t { flag, choice, whole, odd, real };
  enum class Role : std::uint8_t {
    plain,
    cuts,      // a level on the inspector's histogram
    switches,  // giving its option puts the operation in a command's chain
    enables,   // so does giving it another value than the initial one
    shared,    // all the steps that have its option take the first one's value
    of_input,  // it is about the chain's input, and so is read only in the first step
    takes_ids  // a flag, which a chain sets: the input is ids
  };
  struct Word {
    std::string_view text = {};
    double value = 0;
    std::string_view label = {};  // in the window
  };

  std::string_view name = {};
  std::string_view option = {};  // on the command line; empty if a chain never sets it
  std::string_view label = {};
  std::string_view help = {};
  Type type = Type::real;
  double initial = 0;
  double least = 0;
  double most = std::numeric_limits<double>::max();
  double slider_end = 0;         // if below `most`
  std::vector<Word> words = {};  // a choice's values, or those allowed beside a range
  Role role = Role::plain;
  std::string_view needs = {};   // it is read only while that parameter is not its initial
  std::string_view unless = {};  // and only while this one is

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

  friend bool operator==(const Values&, const Values&) = default;

 private:
  Operation operation_;
  std::array<double, 16> values_ = {};
};

// A look inside an operation, for display: the histogram that its levels cut, and any views of
// its own, which share one 32-bit cell a pixel. No level that cuts changes either.
struct Inspector {
  struct OwnView {
    std::string_view name = {};
    bool sparse = false;  // it marks some pixels, and the picture shows between them
  };
  static constexpr int bins = 512;

  std::string_view counted = {};  // what the histogram counts
  int bin_width = 1;
  std::vector<OwnView> views = {};
  // `counts` has `bins` entries, and lies with `cells` in the input's memory. Null if there is
  // nothing to look at.
  void (*run)(const AnyView& input, const AnyView& cells, std::uint32_t* counts,
              const Values& values, Stream stream) = nullptr;
  std::string (*text)(int view, std::uint32_t cell, const Values& values) = nullptr;
};

struct Description {
  Operation operation = {};  // the table fills it in
  std::string_view summary = {};
  std::vector<Kind> inputs = {};
  Kind output = {};
  std::string_view result = {};  // one word for the output: "edges"
  bool has_sums = false;         // each row of its table has Sums beside its Box
  std::vector<Parameter> parameters = {};
  std::vector<std::string_view> figures = {};   // the 32-bit numbers that it gives for each image
  std::vector<std::string_view> examples = {};  // of its command

  // A chain's steps run in rising order, and those of one order are alternatives.
  int order = 0;
  std::string_view source = {};        // what --from calls it
  std::vector<Operation> brings = {};  // optional steps that a command runs before it by default
  // Its values with the step before folded into them, if it can do that step's work too.
  std::optional<Values> (*absorb)(const Values& own, const Values& before) = nullptr;

  // The OpenCV or NumPy statements that it equals, from the variable `input` to the one that
  // `result` names.
  std::string (*python)(const Values& values, std::string_view input) = nullptr;
  // The integers that its kernels derive from the values, where that takes a rule.
  std::vector<int> (*constants)(const Values& values) = nullptr;
  Inspector inspector = {};

  // Throws an ArgumentError that lists the names.
  [[nodiscard]] const Parameter& parameter(std::string_view name) const;

  // The size and type of the output for an image of that size. Empty in size for a table.
  [[nodiscard]] AnyView output_shape(Size size) const;
};

const Description& describe(Operation operation);

// Makes an operation of the caller's known to describe(), name_of() and Values until the process
// ends, so the texts must last as long. It has no versions, and is not among operations(). Throws
// an Error once the enum has no value left.
Operation add_operation(std::string_view name, Description description);

}  // namespace kernelscope
