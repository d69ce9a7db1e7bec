#include "app/user_kernel/core/schedule.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>
#include <numeric>

namespace kernelscope::user_kernel {
namespace {

using ks::internal::Argument;
using ks::internal::Passed;
using ks::internal::Scalar;

// Keeps sums of two lengths within an int.
constexpr int longest = 1 << 30;

[[noreturn]] void refuse(int line, const std::string& why) {
  throw KernelError(line > 0 ? concat("line ", line, ": ", why) : why);
}

template <class Value>
void put(void* place, Value value) {
  std::memcpy(place, &value, sizeof value);
}

// As C++ would convert it. An integer takes its low bytes, which come first.
bool put_number(void* place, const ks::internal::Type& type, double value) {
  if (type.scalar == Scalar::real) {
    type.bytes == sizeof(float) ? put(place, static_cast<float>(value)) : put(place, value);
    return true;
  }
  if (type.scalar == Scalar::boolean) value = value != 0 ? 1 : 0;
  const double half = std::ldexp(1, 8 * std::min(type.bytes, 8) - 1);
  const bool is_narrow_natural = type.scalar != Scalar::integer && type.bytes < 8;
  if (!(value >= -half && value < (is_narrow_natural ? 2 * half : half))) return false;
  const auto whole = static_cast<std::int64_t>(value);
  put(place, std::array<std::int64_t, 2>{whole, whole < 0 ? -1 : 0});
  return true;
}

std::span<const Argument> arguments_of(const Plan& plan, const Directive& launch) {
  return {plan.arguments.begin() + launch.first_argument,
          static_cast<std::size_t>(launch.arguments)};
}

}  // namespace

decltype(RunInputs::parameters) parameters_of(const Plan& plan, const Values& values) {
  decltype(RunInputs::parameters) all{};
  std::ranges::transform(plan.parameters, all.begin(), [&](const auto& parameter) {
    const double value = values[text_of(plan, parameter.name)];
    return !is_word(value) ? value : value == no_number ? -1 : -2;
  });
  return all;
}

Schedule::Schedule(const Plan& plan, const RunInputs& inputs)
    : plan_(&plan), inputs_(inputs), passes_(plan.directives.count), values_(plan.terms.count) {
  evaluate();
}

void Schedule::evaluate() {
  for (int place = 0; place < plan_->terms.count; ++place) {
    values_[place] = value_of(plan_->terms[place]);
  }
}

double Schedule::value_of(const ks::internal::Term& term) const {
  switch (term.form) {
    case Form::constant:
      return term.value;
    case Form::width:
      return inputs_.input.size.width;
    case Form::height:
      return inputs_.input.size.height;
    case Form::block_width:
      return inputs_.block.width;
    case Form::block_height:
      return inputs_.block.height;
    case Form::multiprocessors:
      return inputs_.multiprocessors;
    case Form::parameter:
      return inputs_.parameters.at(term.left);
    case Form::pass:
      return passes_[term.left];
    case Form::pitch:
      return pitch_of(plan_->buffers[term.left]);
    case Form::given_width:
      return inputs_.further.at(term.left).width;
    case Form::given_height:
      return inputs_.further.at(term.left).height;
    default:
      return combine(term, values_[term.left], values_[term.right]);
  }
}

double Schedule::pitch_of(const ks::internal::Buffer& buffer) const {
  const int pixel = buffer.use == Use::input ? inputs_.input.pixel_bytes() : buffer.type.bytes;
  const int unit = std::lcm(pixel, plan_->row_alignment);
  return std::ceil(std::trunc(values_[buffer.width]) * pixel / unit) * unit;
}

int Schedule::whole(int term, int least, int most, int line, std::string_view what) const {
  const double value = std::trunc(values_[term]);
  if (!(value >= least && value <= most)) {
    refuse(line,
           concat(what, " comes to ", values_[term], ", and must be from ", least, " to ", most));
  }
  return static_cast<int>(value);
}

bool Schedule::uses(int buffer) const {
  const Use use = plan_->buffers[buffer].use;
  if (use != Use::scratch && use != Use::flag) return true;
  const auto names_it = [&](const Directive& directive) {
    return std::ranges::count(buffers_of(*plan_, directive), buffer) > 0;
  };
  // Format 1's job has all the buffers.
  return (plan_->arguments.count > 0 && plan_->arguments[0].as == Passed::job) ||
         std::ranges::any_of(directives_of(*plan_, every_rung), names_it) ||
         std::ranges::any_of(directives_of(*plan_, inputs_.rung), names_it);
}

void Schedule::check_further_inputs() const {
  for (const int place : further_inputs(*plan_)) {
    if (region(place).size == inputs_.further.at(place)) continue;
    refuse(plan_->buffers[place].line,
           concat("the input ", name_of_buffer(*plan_, place), " is ", inputs_.further.at(place),
                  ", and must be ", region(place).size));
  }
}

Region Schedule::region(int buffer) const { return region(plan_->buffers[buffer]); }

Region Schedule::region(const ks::internal::Buffer& buffer) const {
  const Size size{whole(buffer.width, 1, INT_MAX, buffer.line, "the width or length"),
                  whole(buffer.height, 1, INT_MAX, buffer.line, "the height")};
  const double pitch = pitch_of(buffer);
  if (pitch * size.height > 0x1p40) {
    refuse(buffer.line, concat(size.width, "x", size.height, " is more than any GPU holds"));
  }
  return {size, static_cast<std::size_t>(pitch)};
}

void Schedule::set_up(ScheduleSink& sink) {
  for (const int rung : {every_rung, inputs_.rung}) run(directives_of(*plan_, rung), true, sink);
}

void Schedule::run(ScheduleSink& sink) { run(directives_of(*plan_, inputs_.rung), false, sink); }

void Schedule::run(std::span<const Directive> directives, bool is_setup, ScheduleSink& sink) {
  for (const Directive* next = directives.data(); next != directives.data() + directives.size();) {
    const Directive& directive = *next;
    next = std::max(next + 1, plan_->directives.begin() + directive.end);
    if (directive.is_setup != is_setup) continue;
    if (directive.verb == Verb::launch) {
      launch(directive, sink);
    } else if (directive.verb == Verb::zero) {
      sink.zero(directive.subject);
    } else if (directive.verb == Verb::copy) {
      copy(directive, sink);
    } else if (directive.verb == Verb::when) {
      if (values_[directive.subject] != 0) run({&directive + 1, next}, is_setup, sink);
    } else if (directive.verb == Verb::repeat) {
      const int times = whole(directive.subject, -longest, longest, directive.line, "the count");
      for (int pass = 0; pass < times; ++pass) run_pass(directive, pass, sink);
    } else {
      int pass = 0;
      do {
        run_pass(directive, pass++, sink);
      } while (sink.was_set(directive.subject));
    }
  }
}

void Schedule::run_pass(const Directive& repeat, int pass, ScheduleSink& sink) {
  passes_[&repeat - plan_->directives.begin()] = pass;
  evaluate();
  run({&repeat + 1, plan_->directives.begin() + repeat.end}, repeat.is_setup, sink);
}

void Schedule::copy(const Directive& copy, ScheduleSink& sink) const {
  const std::int64_t items = region(copy.subject).size.pixels();
  const int room = plan_->constant_bytes[copy.constant] / plan_->buffers[copy.subject].type.bytes;
  if (items > room)
    refuse(copy.line, concat("the buffer has ", items, " items, and the array holds ", room));
  sink.copy(copy.subject, copy.constant);
}

// It has no blocks if there is nothing to cover.
Grid Schedule::grid_of(const Directive& launch) const {
  const auto& [over, tile, block, shared_bytes] = launch.geometry;
  const auto extent = [&](const auto& terms, int least, int most, std::string_view what) {
    return Size{whole(terms[0], least, most, launch.line, what),
                whole(terms[1], least, most, launch.line, what)};
  };
  const auto is_given = [](const auto& terms) { return terms[0] != ks::internal::zero; };
  const Size covered = extent(over, -longest, longest, "a side of .over");
  if (covered.width <= 0 || covered.height <= 0) return {.blocks = dim3(0), .threads = dim3(0)};

  const Size threads = is_given(block) ? extent(block, 1, 1024, "a side of .block")
                                       : Size{inputs_.block.width, inputs_.block.height};
  Grid grid = tile_grid(covered, {threads.width, threads.height},
                        is_given(tile) ? extent(tile, 1, longest, "a side of .tile") : threads);
  if (covered != inputs_.input.size) {
    const auto* const image = buffer_for(*plan_, Use::output);
    if (image != nullptr && covered == region(*image).size) {
      grid.over = covered;
    } else {
      grid.tile = {};
    }
  }
  // Too much is for the GPU to say, as another block shape may fit.
  constexpr double absurd = 0x1p62;
  const bool is_huge = values_[shared_bytes] > longest && values_[shared_bytes] < absurd;
  grid.shared_bytes = is_huge ? static_cast<std::size_t>(values_[shared_bytes])
                              : whole(shared_bytes, 0, longest, launch.line, ".shared_bytes");
  grid.shaped = !is_given(block);
  return grid;
}

void Schedule::launch(const Directive& launch, ScheduleSink& sink) {
  const Grid grid = grid_of(launch);
  if (grid.blocks.x == 0) return;
  arguments_.resize(launch.arguments);
  pointers_.clear();
  for (const Argument& argument : arguments_of(*plan_, launch)) {
    void* place = &arguments_[pointers_.size()];
    if (argument.as == Passed::job) {
      place = sink.job(passes_.front());
    } else if (argument.as != Passed::number) {
      // An image starts with its pointer.
      const auto [size, pitch] = region(argument.place);
      put(place,
          ks::Image<std::byte>{sink.address(argument.place), size.width, size.height, pitch});
    } else if (!put_number(place, argument.type, values_[argument.place])) {
      refuse(launch.line, concat("argument ", pointers_.size() + 1, " comes to ",
                                 values_[argument.place], ", which its parameter cannot hold"));
    }
    pointers_.push_back(place);
  }
  sink.launch(launch.subject, grid, pointers_.data());
}

}  // namespace kernelscope::user_kernel
