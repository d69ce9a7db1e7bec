// Checking values against their description.
#include "kernelscope/description.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/runtime/text.hpp"

namespace kernelscope {
namespace {

using detail::concat;

std::size_t place_of(Operation operation, std::string_view name) {
  const Description& description = describe(operation);
  return &description.parameter(name) - description.parameters.data();
}

template <class Value>
[[noreturn]] void refuse(Operation operation, const Parameter& parameter, const Value& value) {
  throw ArgumentError(concat(name_of(operation), "'s ", parameter.name, " is ", value,
                             "; it must be ", parameter.allowed()));
}

}  // namespace

bool Parameter::allows(double value) const {
  if (word_for(value) != nullptr) return true;
  if (type == Type::choice) return false;
  if (type == Type::flag) return value == 0 || value == 1;
  if (!(value >= least && value <= most)) return false;
  if (type == Type::odd) return std::abs(std::fmod(value, 2)) == 1;
  return type == Type::real || value == std::floor(value);
}

std::string Parameter::allowed() const {
  if (type == Type::flag) return "0 or 1";
  std::string text;
  if (type == Type::choice) {
    for (const Word& word : words) text += concat(text.empty() ? "one of " : ", ", word.text);
    return text;
  }
  text = type == Type::odd ? "odd," : type == Type::whole ? "a whole number" : "a finite number";
  if (most != Parameter{}.most) text += concat(" from ", least, " to ", most);
  if (most == Parameter{}.most && least != -most) text += concat(", ", least, " or more");
  for (const Word& word : words) {
    if (word.value < least || word.value > most) text += concat(", or ", word.text);
  }
  return text;
}

const Parameter::Word* Parameter::word_for(double value) const {
  const auto word = std::ranges::find(words, value, &Word::value);
  return word == words.end() ? nullptr : &*word;
}

Values::Values(Operation operation) : operation_(operation) {
  std::size_t place = 0;
  for (const Parameter& each : describe(operation).parameters) values_.at(place++) = each.initial;
}

double Values::operator[](std::string_view name) const {
  return values_.at(place_of(operation_, name));
}

Values& Values::set(std::string_view name, double value) {
  const Parameter& parameter = describe(operation_).parameter(name);
  if (!parameter.allows(value)) refuse(operation_, parameter, value);
  values_.at(place_of(operation_, name)) = value;
  return *this;
}

Values& Values::set(std::string_view name, std::string_view word) {
  const Parameter& parameter = describe(operation_).parameter(name);
  const auto found = std::ranges::find(parameter.words, word, &Parameter::Word::text);
  if (found == parameter.words.end()) refuse(operation_, parameter, concat('\'', word, '\''));
  return set(name, found->value);
}

bool Values::reads(std::string_view name) const {
  const Description& description = describe(operation_);
  const Parameter& parameter = description.parameter(name);
  const auto is_set = [&](std::string_view other) {
    return (*this)[other] != description.parameter(other).initial;
  };
  if (!parameter.unless.empty() && is_set(parameter.unless)) return false;
  return parameter.needs.empty() ||
         (parameter.needs_word ? is_word((*this)[parameter.needs]) : is_set(parameter.needs));
}

Kind Values::input() const {
  const Description& description = describe(operation_);
  const bool takes_ids = !description.ids_flag.empty() && (*this)[description.ids_flag] != 0;
  return takes_ids ? Kind::ids : description.inputs.front();
}

AnyView Values::output_shape(Size size, Sample input) const {
  const Description& description = describe(operation_);
  return description.keeps_kind && this->input() == Kind::ids
             ? AnyView(size, input)
             : description.output_shape(size, input);
}

const Parameter& Description::parameter(std::string_view name) const {
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  if (found != parameters.end()) return *found;
  std::string names;
  for (const Parameter& each : parameters) detail::append_name(names, each.name);
  throw ArgumentError(concat(name_of(operation), " has no parameter '", name, "'; it has ",
                             names.empty() ? "none" : names));
}

AnyView Description::output_shape(Size size, Sample input) const {
  if (output == Kind::table) return {};
  if (output == Kind::gray) return AnyView(size, input);
  if (output == Kind::distance) return AnyView(size, Sample::f32);
  return AnyView(size, output == Kind::ids ? Sample::u32 : Sample::u8);
}

}  // namespace kernelscope
