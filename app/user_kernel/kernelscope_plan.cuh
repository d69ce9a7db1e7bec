// What a file in format 2 says, as plain data. The compiler fills it in, and the program reads it
// from the PTX. Both build it from this header, so no file depends on its layout.
#pragma once

namespace ks::internal {

// What does not fit lands in the last place, and the program reports it.
template <class Item, int capacity>
struct List {
  static constexpr int most = capacity;
  int count = 0;
  Item items[capacity] = {};

  constexpr int add(const Item& item) {
    const int place = count < capacity ? count : capacity - 1;
    ++count;
    items[place] = item;
    return place;
  }
  constexpr Item& operator[](int place) { return items[place]; }
  constexpr const Item& operator[](int place) const { return items[place]; }
  constexpr const Item* begin() const { return items; }
  constexpr const Item* end() const { return items + count; }
};

// Part of the plan's letters.
struct Text {
  int start = 0;
  int length = 0;
};

// Of a channel or of a kernel's parameter.
enum class Scalar : u8 { other, boolean, natural, integer, real };

struct Type {
  Scalar scalar = Scalar::other;
  int channels = 0;
  int bytes = 0;  // of all the channels
};

enum class Form : u8 {
  constant,
  width,  // of the input
  height,
  block_width,
  block_height,
  multiprocessors,
  parameter,    // `left` is its place
  pass,         // `left` is the place of the repeat
  pitch,        // `left` is the place of the buffer
  given_width,  // of a further input, likewise
  given_height,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  ceil_div,
  shift,  // to the left, or to the right by a negative count
  min,
  max,
  less,
  equal
};

// A number that is known only when a rung runs. Those that it is made from come before it, and
// everything else in a plan refers to one by its place.
struct Term {
  double value = 0;
  int left = 0;
  int right = 0;
  Form form = Form::constant;
  bool is_real = false;
};

// The first term, which stands for all that is left out.
inline constexpr int zero = 0;

constexpr bool gives_real(Form form, const Term& a, const Term& b) {
  return (a.is_real || b.is_real) && form != Form::ceil_div && form != Form::shift &&
         form != Form::less && form != Form::equal;
}

constexpr double toward_zero(double value) {
  const bool has_fraction = value > -0x1p52 && value < 0x1p52;
  return has_fraction ? static_cast<double>(static_cast<long long>(value)) : value;
}

constexpr double shifted(double value, double count) {
  constexpr int furthest = 64;
  for (int i = 0; i < furthest && i < count; ++i) value *= 2;
  for (int i = 0; i < furthest && i < -count; ++i) value /= 2;
  return toward_zero(value) - (toward_zero(value) > value ? 1 : 0);
}

// The value of a term that is made from two others.
constexpr double combine(const Term& term, double a, double b) {
  switch (term.form) {
    case Form::add:
      return a + b;
    case Form::subtract:
      return a - b;
    case Form::multiply:
      return a * b;
    case Form::divide:
      return term.is_real ? a / b : toward_zero(a / b);
    case Form::remainder:
      return a - b * toward_zero(a / b);
    case Form::ceil_div:
      return toward_zero(a / b) + (toward_zero(a / b) < a / b ? 1 : 0);
    case Form::shift:
      return shifted(a, b);
    case Form::min:
      return b < a ? b : a;
    case Form::max:
      return a < b ? b : a;
    case Form::less:
      return a < b ? 1 : 0;
    default:
      return a == b ? 1 : 0;
  }
}

enum class Steps : u8 { built_in, flag, whole, odd, real };

struct Parameter {
  double least = 0;
  double most = 0;
  double initial = 0;
  Text name = {};
  Text help = {};
  int line = 0;
  Steps steps = Steps::built_in;
};

enum class Use : u8 { input, further_input, output, array_output, scratch, figures, flag };

struct Buffer {
  Use use = Use::input;
  Type type = {};
  int width = 0;  // terms
  int height = 0;
  int line = 0;
  Text name = {};  // of a further input
};

// A job is format 1's only parameter, which the program makes.
enum class Passed : u8 { number, pointer, image, job };

struct Argument {
  Passed as = Passed::number;
  Type type = {};  // of a number
  int place = 0;   // of its term or buffer
  bool may_write = false;
};

enum class Verb : u8 { launch, zero, copy, when, repeat, repeat_until_clear };

// Terms, as in ks::Grid.
struct Geometry {
  int over[2] = {};
  int tile[2] = {};
  int block[2] = {};
  int shared_bytes = 0;
};

struct Directive {
  Verb verb = Verb::launch;
  int subject = 0;  // the place of the kernel, the buffer, or the term that says how often
  int end = 0;      // the directives from here up to that one are its body
  Geometry geometry = {};
  int first_argument = 0;
  int arguments = 0;
  int line = 0;
  bool is_setup = false;
  int constant = 0;  // the place of the array that a buffer is copied to
};

// Its directives go up to the next rung's. Those before the first rung are set-up for all.
struct Rung {
  Text name = {};
  Text summary = {};
  Size block = {};
  Blocks blocks = Blocks::any;
  int first_directive = 0;
  int line = 0;
};

inline constexpr int most_kernels = 32;
inline constexpr int most_constants = 8;
inline constexpr int most_figures = 8;

struct Plan {
  double absolute_tolerance = 0;
  double relative_tolerance = 0;
  Text built_in = {};  // the operation that it redoes, if any
  int built_in_line = 0;
  int row_alignment = 1;
  int row_alignment_line = 0;
  int kernels = 0;
  List<int, most_constants> constant_bytes = {};
  List<Parameter, 16> parameters = {};
  List<Rung, 16> rungs = {};
  List<Buffer, 64> buffers = {};
  List<Directive, 128> directives = {};
  List<Argument, 512> arguments = {};
  List<Term, 1024> terms = {};
  List<char, 4096> letters = {};
};

}  // namespace ks::internal
