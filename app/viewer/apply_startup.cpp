#include "app/viewer/apply_startup.hpp"

#include <fmt/core.h>

#include "app/recipes/preset.hpp"
#include "app/viewer/state/users_file.hpp"

namespace kernelscope::viewer {
namespace {

void apply_asked_chain(State& state, const AskedChain& asked) {
  Settings chain =
      command_settings(asked.operation, asked.options, {asked.preset, state.chains.known_steps()});
  if (!asked.preset) give_work(chain.last());
  take_file_of(state, chain);
  state.chains.input = chain.input;
  state.chains.strip() = {step_ids(chain)};
  state.chains.adopt(chain);
  state.chosen = chain.last().id();
  if (asked.version.empty() && !asked.block) return;
  Step& step = state.step();
  step.version = asked.version;
  if (!can_run(state, state.version())) {
    throw Error(fmt::format("{} runs on the GPU: {}", step.version, state.machine.gpu_problem));
  }
  // --block alone names no version, so the default still gives way to `cpu`.
  step.block = state.version().on_gpu() ? asked.block : std::nullopt;
  validate(state.chain());
}

}  // namespace

void apply_startup(State& state, const Startup& startup) {
  Size size = scenes::patterns.at(static_cast<std::size_t>(startup.pattern)).default_size;
  if (state.machine.gpu && scenes::is_scene(startup.pattern)) size = live::large_size;
  state.wanted.origin = {startup.inputs,  startup.recursive,           startup.read,
                         startup.pattern, startup.size.value_or(size), startup.seed};
  state.wanted.crop = startup.crop;
  state.table = startup.table;
  state.save_folder = startup.save_folder;
  state.wanted.origin.photo = startup.photo;
  state.kernel_path = startup.kernel_file;
  state.display.source = !startup.kernel_file.empty();
  if (!startup.baseline.empty())
    state.saved_bench = std::make_shared<const SavedBench>(startup.baseline);
  state.trace = {.is_open = startup.traces || startup.pixel, .pixel = startup.pixel};
  if (state.trace.is_open && !state.machine.gpu)
    throw Error(fmt::format("a trace needs a GPU: {}", state.machine.gpu_problem));
  if (startup.chain) apply_asked_chain(state, *startup.chain);
  // A chain from the command line has its levels in the units that the command would give them.
  if (startup.chain || stored_part(startup.read) != io::ReadOptions{}) {
    const bool keeps_levels =
        !startup.chain && !startup.read.range && state.contrast.maps_full_range;
    state.contrast = contrast_for(state, startup.read);
    state.contrast.maps_full_range |= keeps_levels;
  }
  if (startup.chain || startup.inputs.empty()) state.wanted.content = content_for(state.chain());
}

}  // namespace kernelscope::viewer
