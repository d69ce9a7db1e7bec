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
  require(kind == Kind::ids || input.sample == Sample::u8, "the input must have 8-bit samples");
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
  const RunRequest request{.device = device_,
                           .plan = file.plan,
                           .inputs = {.rung = kernel.rung,
                                      .input = input_shape(kernel, input),
                                      .block = block,
                                      .parameters = parameters_of(file.plan, call.values)},
                           .values = call.values,
                           .method = call.method,
                           .time_limit = time_limit_,
                           .is_traced = tracing != nullptr,
                           .pixel = tracing != nullptr ? tracing->pixel : std::nullopt,
                           .poison = tracing != nullptr ? tracing->poison : std::nullopt};
  const auto write = [&](const Channel& to) {
    std::vector<std::string> symbols(file.entries.size());
    std::ranges::transform(file.entries, symbols.begin(), &Entry::symbol);
    to.send(Task::run, request, file.code(), symbols);
    send_probed(to, tracing != nullptr ? tracing->code : std::vector<trace::ProbedCode>());
  };
  const auto named = [&](const Error& error) {
    return fmt::format("{}: {}", kernel.version.name, error.what());
  };
  try {
    const SharedRegions regions(file.plan, Schedule(file.plan, request.inputs));
    std::byte* const shared = child_->memory().map(regions.total_bytes());
    convert_input(input, placed(request.inputs.input, shared, regions.input), stream);
    Outcome outcome;
    child_->ask(write,
                [&](const Channel& from) { outcome = outcome_of(kernel, receive_report(from)); });
    if (const auto* output = output_of(file.plan)) {
      outcome.pixels =
          placed(shape_of(output->type), shared + regions.output_offset(), regions.output);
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
