#include "app/recipes/package_calls.hpp"

#include <fmt/format.h>

#include <cctype>

#include "gpu/presentation/presentation.hpp"

namespace kernelscope {
namespace {

std::string python_value(const Parameter& parameter, double value) {
  if (parameter.type == Parameter::Type::flag) return value != 0 ? "True" : "False";
  const Parameter::Word* word = parameter.word_for(value);
  if (word == nullptr || std::isdigit(word->text.front()) != 0) return fmt::format("{}", value);
  return word->text == "none" ? "None" : fmt::format("\"{}\"", word->text);
}

}  // namespace

std::string package_call(const Values& values, std::string_view input) {
  const Description& description = describe(values.operation());
  std::string call = fmt::format("ks.{}({}", name_of(values.operation()), input);
  if (description.inputs.front() == Kind::picture) call += ", order=\"bgr\"";
  if (description.inputs.back() == Kind::intensity) call += ", intensity";
  const Presentation& presentation = presentation_of(values.operation());
  for (const Parameter& each : description.parameters) {
    // Morph's action has no default in the package.
    const Control* control = presentation.control(each.name);
    if (control != nullptr && control->role == Control::Role::ends_range) continue;
    if (control != nullptr && control->role == Control::Role::starts_range) {
      call += fmt::format(", {}=({}, {})", control->option.substr(2), values[each.name],
                          values[control[1].name]);
      continue;
    }
    const bool is_required = control != nullptr && control->role == Control::Role::switches &&
                             each.type == Parameter::Type::choice;
    if (!values.reads(each.name) || (values[each.name] == each.initial && !is_required)) continue;
    call += fmt::format(", {}={}", each.name, python_value(each, values[each.name]));
  }
  if (description.output == Kind::table) {
    return fmt::format(
        "columns = {})\nfound = columns[\"id\"]\n"
        "{} = np.column_stack([v for k, v in columns.items() if k not in (\"width\", "
        "\"height\")])\n",
        call, presentation.result);
  }
  return fmt::format("{}{} = {})\n", presentation.result,
                     description.output == Kind::ids ? ", count" : "", call);
}

}  // namespace kernelscope
