#include "app/viewer/state/users_file.hpp"

#include <algorithm>
#include <functional>

#include "app/recipes/step_options.hpp"

namespace kernelscope::viewer {
namespace {

bool is_another_save(const user_kernel::Kernel& before, const user_kernel::Kernel& now) {
  const Operation old = before.version.operation;
  const Operation operation = now.version.operation;
  if (before.file->path != now.file->path) return false;
  return old == operation || (is_users(old) && is_users(operation) &&
                              describe(old).inputs == describe(operation).inputs);
}

Values taken_over(const Values& old, Operation operation) {
  Values values(operation);
  for (const Parameter& parameter : describe(operation).parameters) {
    for (const Parameter& same : describe(old.operation()).parameters) {
      // An edit of the initial value is meant to show.
      if (same.name == parameter.name && same.initial == parameter.initial &&
          parameter.allows(old[same.name])) {
        values.set(parameter.name, old[same.name]);
      }
    }
  }
  return values;
}

// An edit of a user's description makes it another operation, which takes the old one's places.
void follow_save(Chains& chains, StepId& chosen, const SharedKernel& kernel) {
  const Operation operation = kernel->version.operation;
  const auto renamed = [&](StepId id) {
    return is_users(id.operation) ? StepId(operation, id.serial) : id;
  };
  for (auto [id, step] : std::exchange(chains.steps, {})) {
    if (step.user_kernel) {
      const SharedKernel same = find_rung(kernel, step.user_kernel->version.name);
      step.choose(same ? same : kernel);
      if (id.operation != operation) step.values = taken_over(step.values, operation);
      std::erase_if(step.with, [names = further_input_names(step)](const auto& input) {
        return std::ranges::count(names, input.first) == 0;
      });
      if (!same || (step.block && !same->version.blocks.accepts(*step.block))) step.block.reset();
    }
    chains.steps[renamed(id)] = step;
  }
  for (Strip* strip : {&chains.for_pictures, &chains.for_masks}) {
    std::ranges::transform(strip->order, strip->order.begin(), renamed);
    for (const StepId id : std::exchange(strip->off, {})) strip->off.insert(renamed(id));
  }
  chosen = renamed(chosen);
}

void edit_every_moment(State& state, const std::function<void(Chains&, StepId& chosen)>& edit) {
  edit(state.chains, state.chosen);
  for (History::Moment& moment : state.history.moments()) edit(moment.chains, moment.chosen);
}

// A user's operation goes as early as it fits, so that it starts on the picture as it is. Otherwise
// the chain becomes that of the operation's command, unless it runs the operation already.
void show_operation(State& state, Operation operation) {
  Chains& chains = state.chains;
  const auto find_running = [&] {
    const std::vector<StepId> ids = chains.running();
    const auto found = std::ranges::find(ids, operation, &StepId::operation);
    return found == ids.end() ? std::nullopt : std::optional(*found);
  };
  if (!takes_ids(operation)) chains.input = Kind::picture;
  if (takes_ids(operation) && state.opened_as_mask && !find_running()) chains.input = Kind::ids;
  for (std::size_t place = 0; is_users(operation) && place <= chains.strip().order.size();
       ++place) {
    if (!find_running() && fits(chains.arriving_at(place), operation))
      chains.insert(place, operation);
  }
  if (!find_running()) {
    const char* source = chains.reads_ids()              ? "ids"
                         : operation == Operation::morph ? ""
                                                         : "threshold";
    Settings usual = command_settings(operation, {source}, {.known = chains.known_steps()});
    give_work(usual.last());
    chains.adopt(usual);
  }
  choose_step(state, find_running().value());
}

}  // namespace

void drop_users_file(Chains& chains) {
  const auto is_theirs = [](StepId id) { return is_users(id.operation); };
  std::erase_if(chains.steps, [&](const auto& entry) { return is_theirs(entry.first); });
  for (auto& [id, step] : chains.steps) {
    if (step.user_kernel) step.forget_choice();
  }
  for (Strip* strip : {&chains.for_pictures, &chains.for_masks}) {
    std::erase_if(strip->order, is_theirs);
    std::erase_if(strip->off, is_theirs);
    if (strip->order.empty()) *strip = Chains().for_masks;
  }
}

bool take_build(State& state, const SharedKernel& before) {
  const SharedKernel& kernel = state.kernel.last_good;
  if (before && kernel && is_another_save(*before, *kernel)) {
    edit_every_moment(state,
                      [&](Chains& chains, StepId& chosen) { follow_save(chains, chosen, kernel); });
    // The rung whose code is on show stays on show, though it may be one that cannot run.
    for (const SharedKernel& rung : rungs_of(before)) {
      if (state.code.version != &rung->version) continue;
      const SharedKernel same = find_rung(kernel, rung->version.name);
      state.code.version = same ? &same->version : nullptr;
    }
    return false;
  }
  edit_every_moment(state, [](Chains& chains, StepId& /*chosen*/) { drop_users_file(chains); });
  state.code.version = nullptr;
  if (!kernel) return false;
  const Operation operation = kernel->version.operation;
  if (is_users(operation)) {
    edit_every_moment(state, [&](Chains& chains, StepId& /*chosen*/) {
      chains.step_for(operation).choose(kernel);
    });
  }
  // A generated scene has a mask to suit a kernel that reads ids.
  const bool reads_ids = kernel->file->format > 1
                             ? user_kernel::input_kind(kernel->file->plan) == Kind::ids
                             : describe(operation).inputs.front() == Kind::ids;
  if (reads_ids && state.wanted.origin.paths.empty() && !runs(state.chain(), operation))
    read_as_mask(state, true);
  show_operation(state, operation);
  choose_version(state, kernel->version);
  return true;
}

void take_file_of(State& state, const Settings& chain) {
  const auto own = std::ranges::find_if(chain.steps, is_users, &Step::operation);
  if (own == chain.steps.end()) return;
  for (const Step& step : chain.steps) {
    if (is_users(step.operation()) && step.operation() != own->operation())
      throw Error(
          "the window has one .cu file open at a time, and this chain has several; use "
          "`kernelscope run`");
  }
  const SharedKernel last = rungs_of(own->user_kernel).back();
  edit_every_moment(state, [&](Chains& chains, StepId& /*chosen*/) {
    drop_users_file(chains);
    chains.step_for(own->operation()).choose(last);
  });
  state.kernel_path = last->file->path;
  state.kernel = {.latest = {}, .last_good = last};
  state.code = {};
}

void apply_choices(State& state, const FileChoices& choices) {
  const std::size_t after_blur = state.chains.strip().place_of(Operation::blur) + 1;
  if (choices.blurs && is_users(state.operation()) && state.chains.strip().has(Operation::blur) &&
      describe(state.operation()).inputs.front() == Kind::gray) {
    state.chains.move(state.shown(), after_blur);
  }
  if (!choices.rung.empty())
    choose_version(state, named_rung(state.kernel.last_good, choices.rung)->version);
  Step& step = state.step();
  if (choices.block && step.user_kernel && step.user_kernel->version.blocks.accepts(*choices.block))
    step.block = choices.block;
  choices.values.apply_to(step);
}

Settings runnable(const State& state, Settings chain) {
  if (state.machine.gpu) return chain;
  for (Step& step : chain.steps) {
    if (!is_users(step.operation()) && version_of(step, chain.memory).on_gpu())
      step.forget_choice();
  }
  if (!is_users(chain.last().operation())) return chain;
  chain.steps.pop_back();
  if (chain.steps.empty())
    chain.steps = {state.chains[chain.reads_ids() ? Operation::boxes : Operation::gray]};
  return chain;
}

}  // namespace kernelscope::viewer
