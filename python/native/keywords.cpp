#include "python/native/keywords.hpp"

#include <algorithm>

#include "gpu/runtime/text.hpp"

namespace kernelscope::python {
namespace {

using detail::concat;

// True is a flag's value, and a bool mask's id. As a size or a level, nobody means 1 by it.
Keywords::mapped_type meaning_of_true(Operation operation, const std::string& name) {
  const Parameter& parameter = describe(operation).parameter(name);
  if (parameter.type == Parameter::Type::flag || parameter.is_of_input) return 1.0;
  if (std::ranges::count(parameter.words, "all", &Parameter::Word::text) > 0)
    return std::string("all");
  throw ArgumentError(
      concat(name_of(operation), "'s ", name, " is True; it must be ", parameter.allowed()));
}

}  // namespace

// A value that the operation would pass over in silence is a mistake in the call.
Values values_from(Operation operation, const Keywords& keywords) {
  Values values(operation);
  for (auto [name, value] : keywords) {
    if (value == Keywords::mapped_type(true)) value = meaning_of_true(operation, name);
    std::visit([&, &name = name](const auto& given) { values.set(name, given); }, value);
  }
  for (const Parameter& each : describe(operation).parameters) {
    if (values.reads(each.name) || values[each.name] == each.initial) continue;
    throw ArgumentError(concat(name_of(operation), "'s ", each.name, " has no effect ",
                               each.needs_word      ? "unless the level is otsu or li"
                               : each.needs.empty() ? concat("with ", each.unless)
                                                    : concat("without ", each.needs)));
  }
  return values;
}

}  // namespace kernelscope::python
