#include "app/pipeline/user_kernel/runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/pipeline/user_kernel/child.hpp"
#include "app/pipeline/user_kernel/protocol.hpp"

namespace kernelscope::user_kernel {
namespace {

void check_call(const Kernel& kernel, const AnyView& input, const Call& call, BlockShape block) {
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
  const Kind kind = describe(version.operation).inputs.front();
  require(kind == Kind::ids || input.sample == Sample::u8, "the input must have 8-bit samples");
  require(kind == Kind::picture || input.channels == Channels::gray,
          "the input must have one channel");
}

Grid grid_of(const Kernel& kernel, Size image, BlockShape block) {
  const Size tile{block.width * kernel.pixels_per_thread.width,
                  block.height * kernel.pixels_per_thread.height};
  const auto [bytes_per_pixel, halo] = kernel.shared_tile;
  Grid grid = tile_grid(image, block, tile);
  grid.shared_bytes =
      Size{tile.width + 2 * halo, tile.height + 2 * halo}.pixels() * bytes_per_pixel;
  grid.shaped = true;
  return grid;
}

void share(const AnyView& input, std::byte* to, std::size_t pitch, Stream stream) {
  AnyView shared = input;
  shared.data = to;
  shared.pitch = pitch;
  shared.memory = Memory::host;
  copy_pixels(input, shared, stream);
  if (input.memory == Memory::device) synchronise(stream);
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

Outcome Runner::run(const Kernel& kernel, const AnyView& input, const Call& call, Stream stream,
                    const Tracing* tracing) {
  const std::scoped_lock lock(mutex_);
  const BlockShape block = call.block.value_or(kernel.version.blocks.preferred);
  check_call(kernel, input, call, block);
  for (const Crash& crash : crashes_) {
    if (crash.code == kernel.code() && crash.block.value_or(block) == block) {
      throw Crashed(crash.message, !crash.block);
    }
  }
  const Layout layout{input.size, input.pixel_bytes()};
  const RunRequest request{.device = device_,
                           .layout = layout,
                           .channels = input.channels,
                           .sample = input.sample,
                           .call = call,
                           .grid = grid_of(kernel, input.size, block),
                           .time_limit = time_limit_,
                           .is_traced = tracing != nullptr};
  std::byte* const shared = child_->memory().map(layout.total_bytes());
  share(input, shared, layout.input_pitch(), stream);

  Outcome outcome;
  const auto read = [&](const Channel& from) {
    const auto [timing, launches, facts] = from.receive<RunReport>();
    outcome.measured = {
        timing, {{std::string(stage_name), request.grid, facts, launches, timing.median_us}}};
    outcome.boxes = from.receive<std::vector<Box>>();
    if (tracing != nullptr) outcome.recording = receive_recording(from);
  };
  const auto write = [&](const Channel& to) {
    to.send(Task::run, request, kernel.code(), kernel.symbol);
    if (tracing != nullptr) to.send(tracing->code.ptx, tracing->code.sites, tracing->pixel);
  };
  const auto named = [&](const Error& error) {
    return fmt::format("{}: {}", kernel.version.name, error.what());
  };
  try {
    child_->ask(write, read);
  } catch (const DoesNotFit& error) {
    throw DoesNotFit(named(error));
  } catch (const Crashed& error) {
    // With probes in it, it may fail where it would not alone.
    if (tracing == nullptr) {
      crashes_.push_back(
          {kernel.code(), error.hung ? std::nullopt : std::optional(block), named(error)});
    }
    start_cuda();  // which takes longer than mending a typo may
    throw Crashed(named(error), error.hung);
  } catch (const KernelError& error) {
    throw KernelError(named(error));
  }
  if (describe(kernel.version.operation).output != Kind::table) {
    std::byte* const pixels = shared + layout.input_bytes() + layout.output_pitch();
    outcome.pixels =
        HostView<std::uint8_t>{reinterpret_cast<std::uint8_t*>(pixels), input.size.width,
                               input.size.height, layout.output_pitch()};
  }
  return outcome;
}

}  // namespace kernelscope::user_kernel
