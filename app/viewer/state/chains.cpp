#include "app/viewer/state/chains.hpp"

#include <algorithm>

#include "app/recipes/step_options.hpp"

namespace kernelscope::viewer {
namespace {

std::vector<StepId> running_in(const Strip& strip, Kind arriving) {
  std::vector<StepId> running;
  for (const StepId id : strip.order) {
    if (strip.off.contains(id) || !fits(arriving, id.operation)) continue;
    running.push_back(id);
    arriving = detail::chain::kind_after(id.operation, arriving);
  }
  return running;
}

bool runs_all(const Strip& strip, Kind input, const std::vector<StepId>& wanted) {
  const std::vector<StepId> running = running_in(strip, input);
  return std::ranges::all_of(wanted,
                             [&](StepId id) { return std::ranges::count(running, id) > 0; });
}

// Label and watershed take each other's place. Color takes that of all that first makes a mask, and
// gives it back to gray.
std::vector<StepId> displaced_by(const Strip& strip, std::size_t place, Operation operation) {
  const std::vector<StepId>& order = strip.order;
  if (place == 0 && !order.empty() && order.front().operation != operation) {
    if (operation == Operation::gray && order.front().operation == Operation::color)
      return {order.front()};
    if (operation == Operation::color && order.front().operation == Operation::gray) {
      const auto cut = std::ranges::find(order, Kind::mask,
                                         [](StepId id) { return describe(id.operation).output; });
      return {order.begin(), cut == order.end() ? cut : cut + 1};
    }
  }
  if (operation != Operation::label && operation != Operation::watershed) return {};
  const Operation other = operation == Operation::label ? Operation::watershed : Operation::label;
  for (const std::size_t beside : {place - 1, place}) {
    if (beside < order.size() && order[beside].operation == other) return {order[beside]};
  }
  return {};
}

StepId insert_into(Strip& strip, std::size_t place, Operation operation) {
  for (const StepId displaced : displaced_by(strip, place, operation)) {
    place = strip.place_of(displaced);
    std::erase(strip.order, displaced);
    strip.off.erase(displaced);
    if (displaced.operation == Operation::color) insert_into(strip, 0, Operation::threshold);
  }
  StepId id(operation);
  while (strip.has(id)) ++id.serial;
  strip.order.insert(strip.order.begin() + static_cast<std::ptrdiff_t>(place), id);
  return id;
}

void move_in(Strip& strip, StepId id, std::size_t place) {
  const auto from = strip.order.begin() + static_cast<std::ptrdiff_t>(strip.place_of(id));
  const auto to = strip.order.begin() + static_cast<std::ptrdiff_t>(place);
  from < to ? std::rotate(from, from + 1, to) : std::rotate(to, from, from + 1);
}

}  // namespace

bool Strip::has(StepId id) const { return place_of(id) < order.size(); }
std::size_t Strip::place_of(StepId id) const {
  return std::ranges::find(order, id) - order.begin();
}

Chains::Chains()
    : for_pictures{step_ids(ready_chain(Ready::edges, Kind::picture))},
      for_masks{step_ids(ready_chain(Ready::boxes, Kind::ids))} {
  for (const Operation operation : operations()) step_for(operation);
}

std::vector<StepId> Chains::running() const { return running_in(strip(), input); }

Kind Chains::arriving_at(std::size_t place) const {
  Kind arriving = input;
  for (const StepId id : running()) {
    if (strip().place_of(id) < place) arriving = detail::chain::kind_after(id.operation, arriving);
  }
  return arriving;
}

std::vector<Operation> Chains::offers_at(std::size_t place) const {
  if (strip().order.size() >= most_steps) return {};
  std::vector<Operation> offers(chain_order().begin(), chain_order().end());
  for (const auto& [id, step] : steps) {
    if (is_users(id.operation) && id.serial == 0) offers.push_back(id.operation);
  }
  std::erase_if(offers, [&](Operation operation) {
    Strip longer = strip();
    std::vector<StepId> wanted = running();
    for (const StepId displaced : displaced_by(longer, place, operation))
      std::erase(wanted, displaced);
    wanted.push_back(insert_into(longer, place, operation));
    return !runs_all(longer, input, wanted);
  });
  return offers;
}

bool Chains::can_move(StepId id, std::size_t place) const {
  Strip moved = strip();
  move_in(moved, id, place);
  return moved != strip() && runs_all(moved, input, running());
}

bool Chains::can_do_without(StepId id) const {
  Strip rest = strip();
  std::erase_if(rest.order, [&](StepId each) { return each == id || is_users(each.operation); });
  return !running_in(rest, input).empty();
}

StepId Chains::insert(std::size_t place, Operation operation) {
  const StepId id = insert_into(strip(), place, operation);
  for (const StepId each : strip().order) step_for(each);
  give_work(step_for(id));
  return id;
}

void Chains::move(StepId id, std::size_t place) { move_in(strip(), id, place); }

void Chains::remove(StepId id) {
  std::erase(strip().order, id);
  strip().off.erase(id);
}

Step& Chains::step_for(StepId id) {
  if (steps.contains(id)) return steps.at(id);
  Step step{Values(id.operation), id.serial};
  // Above 0, a photograph is all one object.
  if (id.operation == Operation::threshold) step.values.set("level", "otsu");
  if (id.serial > 0) {
    const Step& first = steps.at(id.operation);
    if (is_users(id.operation)) step.choose(first.user_kernel);
    for (const Control& control : controls_of(id.operation)) {
      if (control.is_of_input) step.values.set(control.name, first.values[control.name]);
    }
  }
  return steps[id] = step;
}

void Chains::set_value(StepId id, const Parameter& parameter, double value) {
  for (auto& [each, step] : steps) {
    const Control* own = presentation_of(each.operation).control(parameter.name);
    if (each == id || (parameter.is_of_input && own != nullptr && own->is_of_input))
      step.values.set(parameter.name, value);
  }
  // One end of a range pushes the other along.
  const Control* const own = presentation_of(id.operation).control(parameter.name);
  if (own == nullptr ||
      (own->role != Control::Role::starts_range && own->role != Control::Role::ends_range))
    return;
  const Control* const start = own->role == Control::Role::starts_range ? own : own - 1;
  Values& values = steps.at(id).values;
  if (!start->wraps && values[start->name] > values[start[1].name])
    values.set(start->name, value).set(start[1].name, value);
}

void Chains::adopt(const Settings& chain) {
  input = chain.input;
  // If the same operations run already, the steps that are off stay in the strip.
  if (!std::ranges::equal(running(), chain.steps, {}, &StepId::operation, &Step::operation))
    strip() = {step_ids(chain)};
  const std::vector<StepId> ids = running();
  for (std::size_t i = 0; i < ids.size(); ++i) {
    Step& step = step_for(ids[i]);
    if (is_users(step.operation())) {
      step.choose(find_rung(step.user_kernel, chain.steps[i].user_kernel->version.name));
      step.with = chain.steps[i].with;
    }
    for (const Control& control : controls_of(ids[i].operation)) {
      if (may_be_read(chain, chain.steps[i].id(), control))
        set_value(ids[i], control, chain.steps[i].values[control.name]);
    }
  }
}

std::vector<Step> Chains::known_steps() const {
  std::vector<Step> known;
  known.reserve(steps.size());
  for (const auto& [id, step] : steps) known.push_back(step);
  return known;
}

Settings ready_chain(Ready which, Kind input) {
  if (which == Ready::edges) return command_settings(Operation::canny);
  const Operation table = which == Ready::boxes ? Operation::boxes : Operation::measure;
  if (input == Kind::ids && which != Ready::color) return command_settings(table);
  StepOptions options{"threshold", {{"--holes", no_number}, {"--specks", 20}}};
  if (which != Ready::boxes) options.given.emplace(watershed_option, 1);
  if (which == Ready::color) {
    // Until a colour is picked, it takes all that is vivid.
    options.source = "color";
    options.given.insert({{"--saturation", 90}, {"--value", 50}});
  } else {
    const double level =
        Values(Operation::threshold).set("level", which == Ready::count ? "li" : "otsu")["level"];
    options.given.insert({{"--blur", 5}, {"--threshold", level}});
  }
  return command_settings(table, options);
}

}  // namespace kernelscope::viewer
