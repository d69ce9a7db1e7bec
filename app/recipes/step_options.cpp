#include "app/recipes/step_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "app/base/text.hpp"

namespace kernelscope {
namespace {

using Role = Control::Role;

int order_of(Operation operation) { return presentation_of(operation).order; }
int order_of_step(const Step& step) { return order_of(step.operation()); }

const Control* control_with(Operation operation, std::string_view option) {
  const std::vector<Control>& controls = controls_of(operation);
  const auto found = std::ranges::find(controls, option, &Control::option);
  return found == controls.end() ? nullptr : &*found;
}

// Edits a preset's steps, or none, into those of a command.
class CommandChain {
 public:
  CommandChain(Operation last, const StepOptions& options, const ChainBase& base)
      : last_(last), options_(options), base_(base) {
    start();
    const bool parts =
        !chain.reads_ids() && options.asks_for_watershed() && can_be_in(Operation::watershed, last);
    if (parts && last == Operation::label) last_ = Operation::watershed;
    end_with_command();
    if (!chain.reads_ids()) {
      take_source();
      switch_steps();
      if (parts) replace_label();
      feed_steps();
      settle_first_step();
    } else {
      switch_steps();
      if (options.splits) add(Operation::label);
    }
    for (const auto& [option, value] : options.given) take_value(option, value);
    static_cast<void>(plan_of(chain));
  }

  Settings chain;

 private:
  void start() {
    const auto& preset = base_.preset;
    const bool reads_ids = options_.source ? *options_.source == ids_source
                           : preset        ? preset->reads_ids()
                                           : describe(last_).inputs.front() == Kind::ids;
    chain = {.input = reads_ids && takes_ids(last_) ? Kind::ids : Kind::picture, .steps = {}};
    follows_preset_ = preset && preset->input == chain.input;
    if (follows_preset_) {
      chain.steps = preset->steps;
    } else if (!chain.reads_ids()) {
      add(Operation::gray);
    }
  }

  void end_with_command() {
    std::vector<Step>& steps = chain.steps;
    const bool has_it = runs(chain, last_);
    while (!steps.empty() && (has_it ? steps.back().operation() != last_
                                     : order_of_step(steps.back()) >= order_of(last_))) {
      steps.pop_back();
    }
    if (!has_it) insert(steps.size(), last_);
  }

  void take_source() {
    for (const Operation source : operations()) {
      if (presentation_of(source).source.empty() ||
          options_.source != presentation_of(source).source || !can_precede(source, last_) ||
          runs(chain, source)) {
        continue;
      }
      std::erase_if(chain.steps,
                    [&](const Step& step) { return order_of_step(step) == order_of(source); });
      add(source);
    }
  }

  void switch_steps() {
    for (const Operation operation : chain_order()) {
      for (const Control& control : controls_of(operation)) {
        const auto value = options_.value_of(control);
        if (!value || !can_precede(operation, last_) ||
            (chain.reads_ids() && !takes_ids(operation)))
          continue;
        if (switches_off(control, *value)) {
          require_one(operation, control);
          std::erase_if(chain.steps,
                        [&](const Step& step) { return step.operation() == operation; });
        } else if (control.role == Role::switches ||
                   (control.role == Role::enables && *value != control.initial)) {
          add(operation);
        }
      }
    }
  }

  // Color reads the picture itself, so gray comes and goes with it.
  void settle_first_step() {
    const auto color = std::ranges::find(chain.steps, Operation::color, &Step::operation);
    if (color != chain.steps.end()) chain.steps.erase(chain.steps.begin(), color);
    if (describe(chain.steps.front().operation()).inputs.front() != Kind::picture)
      add(Operation::gray);
  }

  void replace_label() {
    std::erase_if(chain.steps, [](const Step& step) {
      if (step.operation() == Operation::label && step.values["invert"] != 0)
        throw ArgumentError(
            "the preset's label inverts, which watershed cannot; change the preset");
      return step.operation() == Operation::label;
    });
    add(Operation::watershed);
  }

  // A table needs label, and a step that reads a mask needs a threshold if nothing else makes one.
  void feed_steps() {
    const auto lacks = [&](Kind wanted) {
      Kind arriving = chain.input;
      return std::ranges::any_of(chain.steps, [&](const Step& step) {
        const Kind given =
            std::exchange(arriving, detail::chain::kind_after(step.operation(), arriving));
        return describe(step.operation()).inputs.front() == wanted &&
               !fits(given, step.operation());
      });
    };
    if (lacks(Kind::ids)) add(Operation::label);
    if (lacks(Kind::mask)) add(Operation::threshold);
  }

  // At its usual place, unless the chain has one.
  void add(Operation operation) {
    if (runs(chain, operation)) return;
    const auto later = std::ranges::find_if(
        chain.steps, [&](const Step& step) { return order_of_step(step) > order_of(operation); });
    insert(later - chain.steps.begin(), operation);
  }

  void insert(std::size_t place, Operation operation) {
    const auto known = std::ranges::find(base_.known, operation, &Step::operation);
    Step& step = chain.insert(place, known != base_.known.end() ? *known : Step{Values(operation)});
    for (const Step& other : base_.preset ? base_.preset->steps : std::vector<Step>()) {
      for (const Control& control : controls_of(other.operation())) {
        if (control.role == Role::shared && other.values[control.name] != control.initial &&
            control_with(operation, control.option) != nullptr) {
          step.values.set(control.name, other.values[control.name]);
        }
      }
    }
    if (follows_preset_) return;
    for (const Operation brought : presentation_of(operation).brings) add(brought);
  }

  // An option that is not shared belongs to the first step that has it.
  void take_value(const std::string& option, double value) {
    bool is_taken = false;
    for (Step& step : chain.steps) {
      const Control* control = control_with(step.operation(), option);
      if (control == nullptr) continue;
      if (control->role != Role::shared) require_one(step.operation(), *control);
      const bool is_its_own = control->role == Role::shared || !std::exchange(is_taken, true);
      // A command's own step has to write something, even when it is switched off.
      step.values.set(control->name, !is_its_own                     ? control->initial
                                     : switches_off(*control, value) ? control->least
                                                                     : value);
      // What replaces this one would hide it.
      const Control* other = presentation_of(step.operation()).control(control->unless);
      if (other != nullptr && !options_.value_of(*other))
        step.values.set(other->name, other->initial);
    }
  }

  void require_one(Operation operation, const Control& control) const {
    const auto count = std::ranges::count(chain.steps, operation, &Step::operation);
    if (count < 2) return;
    throw ArgumentError(
        fmt::format("{} could mean any of the preset's {} {} steps; change the preset instead",
                    control.option, count, name_of(operation)));
  }

  Operation last_;
  const StepOptions& options_;
  const ChainBase& base_;
  bool follows_preset_ = false;
};

bool gives_same_result(const Settings& a, const Settings& b) {
  using detail::chain::PlannedStep;
  return a.input == b.input && std::ranges::equal(plan_of(a).steps, plan_of(b).steps, {},
                                                  &PlannedStep::values, &PlannedStep::values);
}

}  // namespace

std::span<const Operation> chain_order() {
  static const std::vector<Operation> sorted = [] {
    std::vector<Operation> all(operations().begin(), operations().end());
    std::ranges::stable_sort(all, {}, order_of);
    return all;
  }();
  return sorted;
}

bool can_precede(Operation first, Operation second) {
  const Kind output = describe(first).output;
  return order_of(first) < order_of(second) && describe(second).inputs.front() != Kind::picture &&
         (output == Kind::gray || output == Kind::mask || output == Kind::ids);
}

bool can_be_in(Operation step, Operation command) {
  return step == command || can_precede(step, command) ||
         (step == Operation::watershed && command == Operation::label);
}

bool switches_off(const Control& control, double value) {
  return control.role == Role::switches && !control.allows(value);
}

std::string source_of(const Settings& settings) {
  if (settings.reads_ids()) return std::string(ids_source);
  for (const Step& step : settings.steps) {
    const std::string_view source = presentation_of(step.operation()).source;
    if (!source.empty() && &step != &settings.last()) return std::string(source);
  }
  return "";
}

std::optional<double> StepOptions::value_of(const Control& control) const {
  const auto found = given.find(control.option);
  return found == given.end() ? std::nullopt : std::optional(found->second);
}

bool StepOptions::asks_for_watershed() const {
  return given.contains(watershed_option) || value_of(controls_of(Operation::watershed).front());
}

Settings command_settings(Operation last, const StepOptions& options, const ChainBase& base) {
  return CommandChain(last, options, base).chain;
}

void assign(Values& values, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == assignment.npos) {
    throw ArgumentError(fmt::format("--set takes NAME=VALUE, not '{}'", assignment));
  }
  const std::string_view name = trim(assignment.substr(0, equals));
  const std::string_view text = trim(assignment.substr(equals + 1));
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_number = error == std::errc() && end == text.data() + text.size();
  is_number ? values.set(name, value) : values.set(name, text);
}

std::string value_text(const Parameter& parameter, double value) {
  const bool is_number =
      parameter.type != Parameter::Type::choice && value >= parameter.least && !is_word(value);
  return is_number ? fmt::format("{}", value) : std::string(parameter.word_for(value)->text);
}

std::optional<std::string> as_options(const Settings& settings) {
  const Operation last = settings.last().operation();
  ChainBase base;
  if (is_users(last)) base.known = {settings.last()};
  StepOptions options{.source = source_of(settings), .splits = splits(settings)};
  const Settings usual = command_settings(last, {options.source}, base);
  std::string text;
  if (options.source != source_of(command_settings(last, {}, base)))
    text = " --from " + *options.source;
  if (options.splits) text += " --split";
  if (last != Operation::watershed && runs(settings, Operation::watershed)) {
    options.given.emplace(watershed_option, 1);
    text += fmt::format(" {}", watershed_option);
  }
  const auto give = [&](const Control& control, double value, const std::string& after) {
    if (options.given.emplace(control.option, value).second)
      text += fmt::format(" {}{}", control.option, after);
  };
  std::vector<Operation> all(chain_order().begin(), chain_order().end());
  if (is_users(last)) all.push_back(last);
  for (const Operation operation : all) {
    const auto step = std::ranges::find(settings.steps, operation, &Step::operation);
    for (const Control& control : controls_of(operation)) {
      const bool switches = control.role == Role::switches;
      if (step == settings.steps.end()) {
        if (switches && runs(usual, operation))
          give(control, step_off, fmt::format(" {}", step_off));
        continue;
      }
      const double value = step->values[control.name];
      if (control.role == Role::ends_range) continue;
      if (control.role == Role::starts_range) {
        const Control& end = (&control)[1];
        if (value == control.initial && step->values[end.name] == end.initial) continue;
        give(control, value, fmt::format(" {},{}", value, step->values[end.name]));
        options.given.emplace(end.option, step->values[end.name]);
        continue;
      }
      const bool must_be_given =
          control.option == level_option ||
          (switches && (!runs(usual, operation) || control.type == Parameter::Type::choice));
      if (!is_read(settings, step->id(), control) || (value == control.initial && !must_be_given))
        continue;
      const bool is_bare = control.type == Parameter::Type::flag && !is_users(operation);
      give(control, value,
           is_bare ? "" : (is_users(operation) ? '=' : ' ') + value_text(control, value));
    }
  }
  return gives_same_result(command_settings(last, options, base), settings) ? std::optional(text)
                                                                            : std::nullopt;
}

}  // namespace kernelscope
