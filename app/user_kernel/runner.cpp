#include "app/user_kernel/runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/user_kernel/child.hpp"
#include "app/user_kernel/input.hpp"
#include "app/user_kernel/operation.hpp"
#include "app/user_kernel/protocol.hpp"

namespace kernelscope::user_kernel {
namespace {

void check_call(const Kernel& kernel, const AnyView& input, const Invocation& call,
                BlockShape block) {
  const Version& version = kernel.version;
  const auto require = [&](bool holds, std::string_view why) {
    if (!holds) throw ArgumentError(fmt::format("{}: {}", version.name, why));
  };
  require(version.blocks.accepts(block),
          fmt::format("the block shape {}x{} is not accepted; it takes {}", block.width,
                      block.height, version.blocks.describe()));
  require(call.values.operation() == version.operation, "the values are another operation's");
  require(!input.empty() && input.size.width > 0 && input.size.height > 0,
          "the input is empty; it needs data and a size of at least 1x1");
  const Kind kind = call.values.input();
  require(kind == Kind::ids || input.sample == Sample::u8 || takes_depth(kernel),
          "the input must have 8-bit samples");
  require(kind == Kind::picture || input.channels == Channels::gray,
          "the input must have one channel");
  if (kernel.file->format > 1 &&
      (kind == Kind::ids) != (input_kind(kernel.file->plan) == Kind::ids)) {
    throw KernelError(
        fmt::format("{}: it reads {}", version.name,
                    kind == Kind::ids ? "a mask, and is given ids" : "ids, and is given a mask"));
  }
}

AnyView placed(AnyView shape, std::byte* data, const Region& region) {
  shape.data = data;
  shape.size = region.size;
  shape.pitch = region.pitch;
  return shape;
}

void hand_over(const AnyView& from, const AnyView& to, std::string_view name, Stream stream) try {
  convert_input(from, to, stream);
} catch (const KernelError& error) {
  throw KernelError(fmt::format("it cannot read {}: {}", name, error.what()));
}

Outcome outcome_of(const Kernel& kernel, RunReport report) {
  Outcome outcome{
      .pixels = {},
      .findings = {.figures = std::move(report.figures), .boxes = std::move(report.boxes)},
      .measured = {report.timing},
      .recording = std::move(report.recording),
      .watched = std::move(report.watched)};
  outcome.findings.figures.resize(describe(kernel.version.operation).figures.size());
  const std::vector<Entry>& entries = kernel.file->entries;
  for (const auto& [place, grid, facts, launches, total_us] : report.launched) {
    outcome.measured.kernels.push_back({entries.at(place).name, grid, facts, launches, total_us});
  }
  for (std::size_t i = 0; i < report.probed.size(); ++i) {
    Launch& launch =
        outcome.watched.empty() ? outcome.recording.kernels[i].launch : outcome.watched[i].launch;
    launch.stage = entries.at(report.probed[i]).name;
  }
  return outcome;
}

}  // namespace

Runner::Runner(int device, Seconds time_limit)
    : device_(device),
      time_limit_(time_limit),
      child_(std::make_unique<Child>(fmt::format(
          "it was stopped after {:g} s; look for a loop that never ends", time_limit.count()))) {}

Runner::~Runner() = default;

void Runner::shut_down() { child_->shut_down(); }

void Runner::warm_up() {
  // A child that is busy is warm.
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) start_cuda();
}

void Runner::start_cuda() {
  try {
    child_->ask([&](const Channel& channel) { channel.send(Task::warm_up, device_); });
  } catch (const KernelError&) {
    // The next call meets the same trouble, and reports it.
  }
}

void Runner::forget_crashes() {
  const std::scoped_lock lock(mutex_);
  crashes_.clear();
}

Outcome Runner::run(const Kernel& kernel, const AnyView& input, const Invocation& call,
                    Stream stream, const Tracing* tracing) {
  const std::scoped_lock lock(mutex_);
  const BlockShape block = call.block.value_or(kernel.version.blocks.preferred);
  check_call(kernel, input, call, block);
  const File& file = *kernel.file;
  for (const Crash& crash : crashes_) {
    if (crash.rung != kernel.rung || crash.source != file.source || crash.code != file.code())
      continue;
    if (crash.block == block) throw Crashed(crash.message);
    if (crash.bars_every_shape) throw Crashed(crash.message + "; no other block shape is tried");
  }
  RunInputs inputs = inputs_for(kernel, input, call.values, call.further);
  inputs.block = block;
  const RunRequest request{.device = device_,
                           .plan = file.plan,
                           .inputs = inputs,
                           .values = call.values,
                           .method = call.method,
                           .time_limit = time_limit_,
                           .is_traced = tracing != nullptr,
                           .pixel = tracing != nullptr ? tracing->pixel : std::nullopt,
                           .poison = tracing != nullptr ? tracing->poison : std::nullopt};
  const auto write = [&](const Channel& to) {
    to.send(Task::run, request, file.code(), file.symbols.kernels, file.symbols.constants);
    send_probed(to, tracing != nullptr ? tracing->code : std::vector<trace::ProbedCode>());
  };
  const auto named = [&](const Error& error) {
    return fmt::format("{}: {}", kernel.version.name, error.what());
  };
  try {
    const Schedule schedule(file.plan, inputs);
    schedule.check_further_inputs();
    const SharedRegions regions(schedule);
    std::byte* const shared = child_->memory().map(regions.total_bytes);
    AnyView output;
    for (const auto& [place, offset] : regions.offsets) {
      const ks::internal::Buffer& buffer = file.plan.buffers[place];
      const AnyView view = placed(buffer.use == Use::input ? inputs.input : shape_of(buffer.type),
                                  shared + offset, schedule.region(place));
      if (buffer.use == Use::input) {
        hand_over(input, view, "the input", stream);
      } else if (buffer.use == Use::further_input) {
        const FurtherInput& further = *call.further.find(name_of_buffer(file.plan, place))->second;
        hand_over(further.values.view(), view, further.path, stream);
      } else {
        output = view;
      }
    }
    Outcome outcome;
    child_->ask(write,
                [&](const Channel& from) { outcome = outcome_of(kernel, receive_report(from)); });
    outcome.pixels = output;
    if (!output.empty() && !call.output.empty()) {
      copy_pixels(output, call.output, stream);
      synchronise(stream);
    }
    return outcome;
  } catch (const DoesNotFit& error) {
    throw DoesNotFit(named(error));
  } catch (const Crashed& error) {
    // With probes in it, it may fail where it would not alone.
    if (tracing == nullptr) {
      const bool hung = dynamic_cast<const Hung*>(&error) != nullptr;
      crashes_.push_back({file.source, file.code(), kernel.rung, block,
                          hung && block == kernel.version.blocks.preferred, named(error)});
    }
    start_cuda();  // which takes longer than mending a typo may
    throw Crashed(named(error));
  } catch (const KernelError& error) {
    throw KernelError(named(error));
  }
}

}  // namespace kernelscope::user_kernel
