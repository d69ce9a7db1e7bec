#include "gpu/chain/plan.hpp"

#include <array>
#include <cmath>
#include <string>

#include "gpu/chain/fusion.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail::chain {
namespace {

Kind input_of(Operation operation) { return describe(operation).inputs.front(); }

[[noreturn]] void refuse(const Plan& before, Operation operation, Kind given) {
  const std::string place =
      before.steps.empty()
          ? concat("start a chain on ", in_words(given))
          : concat("follow ", name_of(before.steps.back().values.operation()), " in a chain");
  throw ArgumentError(concat(name_of(operation), " cannot ", place, ": it reads ",
                             in_words(input_of(operation)), ", not ", in_words(given)));
}

Values as_read(Values given, Kind input, bool is_first) {
  const Description& description = describe(given.operation());
  if (input == Kind::ids && !description.ids_flag.empty()) given.set(description.ids_flag, 1);
  Values read(given.operation());
  for (const Parameter& each : description.parameters) {
    const double value = given[each.name];
    if (value != each.initial && (is_first || !each.is_of_input) && given.reads(each.name))
      read.set(each.name, value);
  }
  return read;
}

// Ids that a step has kept still have the background of the chain's input.
void inherit_background(const PlannedStep& before, Values& step) {
  if (before.input != Kind::ids || !describe(before.values.operation()).keeps_kind) return;
  for (const Parameter& each : describe(step.operation()).parameters) {
    if (each.is_of_input) step.set(each.name, before.values[each.name]);
  }
}

// Label's first kernel cuts at a level anyway, which saves writing the mask and reading it back.
void absorb_threshold(PlannedStep& before, PlannedStep& step) {
  const Values& cut = before.values;
  const Values& own = step.values;
  if (cut.operation() != Operation::threshold || own.operation() != Operation::label ||
      !cut.reads("level") || own.input() == Kind::ids || own["threshold"] != 0 ||
      cut["least_level"] != no_number) {
    return;
  }
  const double level = std::floor(cut["level"]);
  if (before.reads_deep || !describe(Operation::label).parameter("threshold").allows(level)) return;
  step.launched.set("threshold", level).set("invert", cut["invert"] != own["invert"]);
  before.is_absorbed = true;
}

}  // namespace

std::string_view in_words(Kind kind) {
  constexpr std::array words{"a picture", "gray",        "a magnitude",          "a mask",   "ids",
                             "a table",   "intensities", "an output of its own", "distances"};
  return words.at(static_cast<std::size_t>(kind));
}

Fit fit_of(Kind given, Operation reader) {
  const Kind wanted = input_of(reader);
  const bool has_bytes = given == Kind::gray || given == Kind::magnitude || given == Kind::mask;
  if (given == wanted || (wanted == Kind::gray && has_bytes) ||
      (given == Kind::ids && !describe(reader).ids_flag.empty())) {
    return Fit::by_meaning;
  }
  return has_bytes && wanted != Kind::picture ? Fit::by_samples : Fit::none;
}

Kind kind_after(Operation operation, Kind given) {
  const Description& description = describe(operation);
  const bool keeps =
      description.keeps_kind && (given == Kind::ids || description.output == Kind::gray);
  return keeps ? given : description.output;
}

bool Plan::passes_through(std::size_t step, const AnyView& input) const {
  return steps.at(step).values.operation() == Operation::gray && input.channels == Channels::gray &&
         step + 1 < steps.size();
}

Plan plan_chain(std::span<const WantedStep> steps, Kind input, Fit least, bool is_deep) {
  if (steps.empty()) throw ArgumentError("a chain needs at least one step");
  Plan plan;
  plan.steps.reserve(steps.size());
  Kind arriving = input;
  is_deep = is_deep && input != Kind::ids;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Operation operation = steps[i].values.operation();
    if (fit_of(arriving, operation) < least) refuse(plan, operation, arriving);
    Values read = as_read(steps[i].values, arriving, i == 0);
    if (i > 0) inherit_background(plan.steps.back(), read);
    plan.steps.push_back({read, read, arriving, kind_after(operation, arriving), is_deep});
    // Gray from a step that is not built in has 8 bits.
    is_deep = is_deep && plan.steps.back().output == Kind::gray && steps[i].is_built_in;
    if (i > 0 && !steps[i - 1].stays_apart && steps[i].is_built_in)
      absorb_threshold(plan.steps[i - 1], plan.steps[i]);
    arriving = plan.steps.back().output;
  }
  plan.measures_picture =
      input != Kind::ids && steps.front().values.operation() != Operation::color &&
      describe(steps.back().values.operation()).inputs.back() == Kind::intensity;
  return plan;
}

const Fusion* fusion_at(const Plan& plan, std::size_t first, Size max_size, int batch) {
  if (first + 1 == plan.steps.size()) return nullptr;
  const PlannedStep& step = plan.steps[first];
  // The gray image is needed again, so it has to be written.
  if (step.input == Kind::picture && plan.measures_picture) return nullptr;
  for (const Fusion* fusion : {&gray_and_blur(), &label_and_boxes()}) {
    if (step.values.operation() == fusion->first &&
        plan.steps[first + 1].values.operation() == fusion->second &&
        fusion->suits(step.values, max_size, batch)) {
      return fusion;
    }
  }
  return nullptr;
}

}  // namespace kernelscope::detail::chain
