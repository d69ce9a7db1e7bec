// Format 2: what `constexpr void describe(ks::Operation& op)` can say. It runs in the compiler.
#pragma once

#include "kernelscope_number.cuh"
#include "kernelscope_types.cuh"

namespace ks {

struct Range {
  double least = 0;
  double most = 0;
  double initial = least;
  const char* help = "";
};

// A value is right within absolute + relative * |the first rung's|. NaN equals NaN.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

// Blocks are laid over an extent, each taking one tile of it.
struct Grid {
  Extent over = {};
  Extent tile = {0, 0};   // the block's shape, if left out
  Extent block = {0, 0};  // the one that the sliders set, if left out
  Number shared_bytes = 0;
  int line = __builtin_LINE();
};

// `line` is always left out: it places an error.
class Operation {
  using Form = internal::Form;
  using Steps = internal::Steps;
  using Use = internal::Use;
  using Verb = internal::Verb;

  // Unlike an int, neither a length nor an empty tolerance can be taken for one.
  struct Line {
    constexpr explicit Line(int number) : number(number) {}
    int number;
  };

  internal::Plan& plan_;

 public:
  const Extent block;  // the shape that the sliders set
  const Number multiprocessors;

  constexpr explicit Operation(internal::Plan& plan)
      : plan_(start(plan)),
        block{leaf(Form::block_width), leaf(Form::block_height)},
        multiprocessors(leaf(Form::multiprocessors)) {}

  // The picture or the mask that the operation runs on. Its values are not scaled to the type.

  template <class Pixel>
  constexpr Buffer<const Pixel> input(int line = __builtin_LINE()) {
    static_assert(internal::is_one_of<Pixel, u8, u16, float, uchar3, ushort3, float3, uchar4, u32>,
                  "the input is unsigned char, unsigned short or float, or three of one as in "
                  "uchar3; or uchar4; or unsigned, for ids");
    return buffer<const Pixel>(Use::input, {leaf(Form::width), leaf(Form::height)}, line);
  }
  constexpr Buffer<const u8> gray_input(int line = __builtin_LINE()) { return input<u8>(line); }
  constexpr Buffer<const uchar3> rgb_input(int line = __builtin_LINE()) {
    return input<uchar3>(line);
  }
  constexpr Buffer<const uchar4> rgba_input(int line = __builtin_LINE()) {
    return input<uchar4>(line);
  }
  constexpr Buffer<const u32> ids_input(int line = __builtin_LINE()) { return input<u32>(line); }

  // A further input, of any size or of the one stated.

  template <class Pixel>
  constexpr Buffer<const Pixel> input(const char* name, Line line = Line(__builtin_LINE())) {
    const int place = plan_.buffers.count;
    return input<Pixel>(name, leaf(Form::given_width, place), leaf(Form::given_height, place),
                        line.number);
  }
  template <class Pixel>
  constexpr Buffer<const Pixel> input(const char* name, Number width, Number height = 1,
                                      int line = __builtin_LINE()) {
    internal::check_pixel<Pixel>();
    const auto further = buffer<const Pixel>(Use::further_input, {width, height}, line);
    plan_.buffers[further.place_].name = keep(name);
    return further;
  }

  // Parameters, each with a slider.

  constexpr Number whole(const char* name, const Range& range, int line = __builtin_LINE()) {
    return declare(name, Steps::whole, range, line);
  }
  constexpr Number odd(const char* name, const Range& range, int line = __builtin_LINE()) {
    return declare(name, Steps::odd, range, line);
  }
  constexpr Number real(const char* name, const Range& range, int line = __builtin_LINE()) {
    return declare(name, Steps::real, range, line);
  }
  constexpr Number flag(const char* name, bool initial = false, int line = __builtin_LINE()) {
    return declare(name, Steps::flag, {0, 1, initial ? 1.0 : 0.0}, line);
  }

  // One output.

  template <class Pixel>
  constexpr Buffer<Pixel> output(Number width, Number height, Line line = Line(__builtin_LINE())) {
    internal::check_output<Pixel, false>();
    return buffer<Pixel>(Use::output, {width, height}, line.number);
  }
  template <class Pixel>
  constexpr Buffer<Pixel> array_output(Number length, Line line = Line(__builtin_LINE())) {
    internal::check_output<Pixel, false>();
    return buffer<Pixel>(Use::array_output, {length}, line.number);
  }
  template <class Pixel>
  constexpr Buffer<Pixel> output(Number width, Number height, const Tolerance& tolerance,
                                 int line = __builtin_LINE()) {
    tolerate<Pixel>(tolerance);
    return buffer<Pixel>(Use::output, {width, height}, line);
  }
  template <class Pixel>
  constexpr Buffer<Pixel> array_output(Number length, const Tolerance& tolerance,
                                       int line = __builtin_LINE()) {
    tolerate<Pixel>(tolerance);
    return buffer<Pixel>(Use::array_output, {length}, line);
  }

  // It holds anything when a rung starts, unless set-up fills it.
  template <class Item>
  constexpr Buffer<Item> scratch(Number width, Number height = 1, int line = __builtin_LINE()) {
    return buffer<Item>(Use::scratch, {width, height}, line);
  }

  // Pads every buffer's rows to a multiple of a power of two. The padding may be read and written.
  constexpr void align_rows(int bytes, int line = __builtin_LINE()) {
    plan_.row_alignment = bytes;
    plan_.row_alignment_line = line;
  }

  // The rungs join the ladder of a built-in operation, whose reference is then the definition.

  constexpr void redo(const char* operation, int line = __builtin_LINE()) {
    plan_.built_in = keep(operation);
    plan_.built_in_line = line;
  }
  // One of its parameters. A word with no number, such as otsu, is -1, and li is -2.
  constexpr Number parameter(const char* name, int line = __builtin_LINE()) {
    return declare(name, Steps::built_in, {}, line);
  }
  // The numbers that it gives beside its image, such as label's count.
  constexpr Buffer<u32> figures(int line = __builtin_LINE()) {
    return buffer<u32>(Use::figures, {internal::most_figures}, line);
  }

  // Starts a rung. What follows, up to the next, is its work, and is timed.
  constexpr void rung(const char* name, const char* summary = "", Size first_block = {32, 8},
                      Blocks blocks = Blocks::any, int line = __builtin_LINE()) {
    plan_.rungs.add({keep(name), keep(summary), first_block, blocks, plan_.directives.count, line});
  }

  // The arguments are buffers and numbers.
  template <auto kernel, class... Arguments>
  constexpr void launch(const Grid& grid, const Arguments&... arguments) {
    const int first = plan_.arguments.count;
    pass_all(static_cast<decltype(kernel)>(nullptr), arguments...);
    direct({.subject = place_among(kernels_, plan_.kernels, internal::Named<kernel>::name),
            .geometry = {{place_of(grid.over.width), place_of(grid.over.height)},
                         {place_of(grid.tile.width), place_of(grid.tile.height)},
                         {place_of(grid.block.width), place_of(grid.block.height)},
                         place_of(grid.shared_bytes)},
            .first_argument = first,
            .arguments = sizeof...(Arguments),
            .line = grid.line});
  }

  template <class Item>
  constexpr void zero(const Buffer<Item>& buffer, int line = __builtin_LINE()) {
    static_assert(!internal::same<Item, const Item>, "the input cannot be written");
    direct({.verb = Verb::zero, .subject = buffer.place_, .line = line});
  }

  // Copies the buffer's items, with no padding, to the start of a __constant__ array.
  template <auto& array, class Item>
  constexpr void copy_to(const Buffer<Item>& buffer, int line = __builtin_LINE()) {
    check_array<Item>(&array);
    auto& sizes = plan_.constant_bytes;
    const int place = place_among(constants_, sizes.count, internal::Named<&array>::name);
    if (place < sizes.most) sizes[place] = sizeof array;
    direct({.verb = Verb::copy, .subject = buffer.place_, .line = line, .constant = place});
  }

  // body() is done once before the runs, and is not timed. Before the first rung it serves them
  // all. It fills scratch buffers and __constant__ arrays, which the rungs then only read.
  template <class Body>
  constexpr void setup(Body body) {
    ++setups_;
    body();
    --setups_;
  }

  // body() is done if the condition is not 0.
  template <class Body>
  constexpr void when(Number condition, Body body, int line = __builtin_LINE()) {
    enclose(Verb::when, place_of(condition), line, [&](Number /*pass*/) { body(); });
  }

  // body(pass) is done that often, with passes from 0.
  template <class Body>
  constexpr void repeat(Number times, Body body, int line = __builtin_LINE()) {
    enclose(Verb::repeat, place_of(times), line, body);
  }

  // body(again, pass) is done until a pass leaves the unsigned at `again` as it found it: 0.
  template <class Body>
  constexpr void repeat_until_clear(Body body, int line = __builtin_LINE()) {
    const Buffer<u32> again = buffer<u32>(Use::flag, {}, line);
    enclose(Verb::repeat_until_clear, again.place_, line, [&](Number pass) { body(again, pass); });
  }

 private:
  friend internal::Described;

  static constexpr internal::Plan& start(internal::Plan& plan) {
    plan.terms.add({});
    return plan;
  }

  constexpr Number leaf(Form form, int place = 0, bool is_real = false) {
    return {plan_, {.left = place, .form = form, .is_real = is_real}};
  }

  constexpr internal::Text keep(const char* text) {
    internal::Text kept{plan_.letters.count};
    for (; text[kept.length] != 0; ++kept.length) plan_.letters.add(text[kept.length]);
    return kept;
  }

  constexpr int place_of(const Number& number) { return number.place_in(plan_); }

  template <int most>
  static constexpr int place_among(const char* (&names)[most], int& count, const char* name) {
    for (int place = 0; place < count && place < most; ++place) {
      if (names[place] == name) return place;
    }
    if (count < most) names[count] = name;
    return count++;
  }

  template <class Item, class Array>
  static constexpr void check_array(Array* /*array*/) {
    static_assert(internal::is_array_of<Array, Item>,
                  "copy_to<ARRAY>(buffer) needs an array of the buffer's items that is not const");
  }

  constexpr int direct(internal::Directive directive) {
    directive.is_setup = setups_ > 0;
    return plan_.directives.add(directive);
  }

  constexpr Number declare(const char* name, Steps steps, const Range& range, int line) {
    const int place = plan_.parameters.add(
        {range.least, range.most, range.initial, keep(name), keep(range.help), line, steps});
    return leaf(Form::parameter, place, steps == Steps::real);
  }

  template <class Pixel>
  constexpr Buffer<Pixel> buffer(Use use, const Extent& extent, int line) {
    const int place = plan_.buffers.add(
        {use, internal::type_of<Pixel>, place_of(extent.width), place_of(extent.height), line});
    return {extent, leaf(Form::pitch, place), place};
  }

  template <class Pixel>
  constexpr void tolerate(const Tolerance& tolerance) {
    internal::check_output<Pixel, true>();
    plan_.absolute_tolerance = tolerance.absolute;
    plan_.relative_tolerance = tolerance.relative;
  }

  template <class Body>
  constexpr void enclose(Verb verb, int subject, int line, Body body) {
    const int place = direct({.verb = verb, .subject = subject, .line = line});
    body(leaf(Form::pass, place));
    plan_.directives[place].end = plan_.directives.count;
  }

  template <class... Parameters, class... Arguments>
  constexpr void pass_all(void (* /*kernel*/)(Parameters...), const Arguments&... arguments) {
    constexpr bool as_many = sizeof...(Parameters) == sizeof...(Arguments);
    static_assert(as_many, "a launch needs a grid, and then an argument for each parameter");
    if constexpr (as_many) (pass<Parameters>(arguments), ...);
  }

  template <class Parameter, class Pixel>
  constexpr void pass(const Buffer<Pixel>& buffer) {
    plan_.arguments.add({internal::passed_as<Parameter, Pixel, true>(),
                         {},
                         buffer.place_,
                         internal::may_write<Parameter>});
  }

  template <class Parameter, class Item>
  constexpr void pass(Pointer<Item> pointer) {
    plan_.arguments.add({internal::passed_as<Parameter, Item, false>(),
                         {},
                         pointer.place,
                         internal::may_write<Parameter>});
  }

  template <class Parameter>
  constexpr void pass(const Number& number) {
    static_assert(internal::Plain<Parameter>, "a number is given where the kernel takes none");
    plan_.arguments.add({internal::Passed::number, internal::type_of<Parameter>, place_of(number)});
  }

  const char* kernels_[internal::most_kernels] = {};
  const char* constants_[internal::most_constants] = {};
  int setups_ = 0;  // that are open
};

namespace internal {

struct Described {
  Plan plan;
  const char* names[most_kernels + most_constants] = {};

  constexpr explicit Described(void (*describe)(Operation&)) {
    Operation operation(plan);
    describe(operation);
    for (int place = 0; place < most_kernels; ++place) names[place] = operation.kernels_[place];
    for (int place = 0; place < most_constants; ++place)
      names[most_kernels + place] = operation.constants_[place];
  }
};

}  // namespace internal
}  // namespace ks
