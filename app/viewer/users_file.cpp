#include "app/viewer/users_file.hpp"

namespace kernelscope::viewer {
namespace {

using pipeline::is_users;
using pipeline::SharedKernel;

bool is_another_save(const user_kernel::Kernel& before, const user_kernel::Kernel& now) {
  const Operation old = before.version.operation;
  const Operation operation = now.version.operation;
  if (before.file->path != now.file->path) return false;
  return old == operation || (is_users(old) && is_users(operation) &&
                              describe(old).inputs == describe(operation).inputs);
}

void follow_save(State& state, Operation old, const SharedKernel& kernel) {
  const pipeline::Step step = state.chain[old];
  if (!step.user_kernel) return;
  const SharedKernel same = find_rung(kernel, step.user_kernel->version.name);
  choose(state.chain, same ? same : kernel);
  const Operation operation = kernel->version.operation;
  const bool fits = same && step.block && same->version.blocks.accepts(*step.block);
  state.chain[operation].block = fits ? step.block : std::nullopt;
  if (state.chosen == old) state.chosen = operation;
}

}  // namespace

bool take_build(State& state, const SharedKernel& before) {
  const SharedKernel& kernel = state.kernel.last_good;
  if (before && kernel && is_another_save(*before, *kernel)) {
    follow_save(state, before->version.operation, kernel);
    return false;
  }
  drop_users_step(state.chain);
  for (pipeline::Step& step : state.chain.steps) {
    if (step.user_kernel) step.forget_choice();
  }
  if (!kernel) return false;
  const Operation operation = kernel->version.operation;
  if (is_users(operation)) {
    choose(state.chain, kernel);
    // It starts on the picture as it is, like its commands.
    if (describe(operation).inputs.front() == Kind::gray) state.chain[Operation::blur].on = false;
  }
  // A generated scene has a mask to suit a kernel that reads ids.
  const bool reads_ids = kernel->file->format > 1
                             ? user_kernel::input_kind(kernel->file->plan) == Kind::ids
                             : describe(operation).inputs.front() == Kind::ids;
  if (reads_ids && state.wanted.origin.paths.empty() && !runs(state.chain, operation)) {
    read_as_mask(state, true);
  }
  choose_operation(state, operation);
  choose_version(state, kernel->version);
  return true;
}

void apply_choices(State& state, const FileChoices& choices) {
  if (choices.blurs && !state.chain.reads_ids() &&
      pipeline::can_precede(Operation::blur, state.operation()))
    switch_on(state.chain, Operation::blur);
  if (!choices.rung.empty()) {
    choose_version(state, named_rung(state.kernel.last_good, choices.rung)->version);
  }
  pipeline::Step& step = state.step();
  if (choices.block && step.user_kernel && step.user_kernel->version.blocks.accepts(*choices.block))
    step.block = choices.block;
  for (const std::string& assignment : choices.assignments)
    pipeline::assign(step.values, assignment);
}

Settings runnable(const State& state, Settings chain) {
  if (!state.machine.gpu) drop_users_step(chain);
  return chain;
}

}  // namespace kernelscope::viewer
