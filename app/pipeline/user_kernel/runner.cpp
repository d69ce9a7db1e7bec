#include "app/pipeline/user_kernel/runner.hpp"

#include <fmt/format.h>

#include <cstring>

#include "app/pipeline/user_kernel/child.hpp"
#include "app/pipeline/user_kernel/protocol.hpp"

namespace kernelscope::user_kernel {
namespace {

void check_call(const Kernel& kernel, const Input& input, const Call& call, BlockShape block) {
  const Version& version = kernel.version;
  const auto require = [&](bool holds, std::string_view why) {
    if (!holds) throw ArgumentError(fmt::format("{}: {}", version.name, why));
  };
  require(version.blocks.accepts(block),
          fmt::format("the block shape {}x{} is not accepted; it takes {}", block.width,
                      block.height, version.blocks.describe()));
  require(input.data != nullptr && input.size.width > 0 && input.size.height > 0,
          "the input is empty; it needs data and a size of at least 1x1");
  if (version.operation == Operation::gray) {
    require(input.pixel_bytes == bytes_per_pixel(input.channels), "the input must be a picture");
  } else if (version.operation == Operation::boxes) {
    require(input.channels == Channels::gray, "the input must be a mask of ids");
  } else {
    require(input.pixel_bytes == 1, "the input must be an 8-bit gray image");
  }
  if (version.operation == Operation::blur) validate(call.blur);
  if (version.operation == Operation::canny) validate(call.canny);
}

detail::Grid grid_of(const Kernel& kernel, Size image, BlockShape block) {
  const Size tile{block.width * kernel.pixels_per_thread.width,
                  block.height * kernel.pixels_per_thread.height};
  const auto [bytes_per_pixel, halo] = kernel.shared_tile;
  detail::Grid grid = detail::tile_grid(image, block, tile);
  grid.shared_bytes =
      Size{tile.width + 2 * halo, tile.height + 2 * halo}.pixels() * bytes_per_pixel;
  return grid;
}

void share(const Input& input, std::byte* to, std::size_t pitch, Stream stream) {
  const std::size_t row_bytes = std::size_t{1} * input.size.width * input.pixel_bytes;
  if (input.memory == Memory::device) {
    detail::copy_rows(input.data, input.pitch, to, pitch, row_bytes, input.size.height, stream);
    detail::synchronise(stream);
    return;
  }
  for (int y = 0; y < input.size.height; ++y) {
    std::memcpy(to + y * pitch, static_cast<const std::byte*>(input.data) + y * input.pitch,
                row_bytes);
  }
}

// KernelFacts holds a view, which must outlive the message that brought the text.
std::string_view lasting_limit(std::string_view text) {
  for (const std::string_view limit : {"registers", "shared memory", "blocks", "warps"}) {
    if (limit == text) return limit;
  }
  return {};
}

void read_results(const Channel& channel, Outcome& outcome) {
  const auto report = channel.receive<RunReport>();
  outcome.timing = report.timing;
  outcome.launches = report.launches;
  outcome.facts = report.facts;
  outcome.boxes = channel.receive<std::vector<Box>>();
  outcome.facts.limited_by = lasting_limit(channel.receive<std::string>());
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
  try {
    child_->ask([&](const Channel& channel) { channel.send(Task::warm_up, device_); });
  } catch (const KernelError&) {
    // The next call meets the same trouble, and reports it.
  }
}

Outcome Runner::run(const Kernel& kernel, const Input& input, const Call& call, Stream stream) {
  const BlockShape block = call.block.value_or(kernel.version.blocks.preferred);
  check_call(kernel, input, call, block);
  const Layout layout{input.size, input.pixel_bytes};
  const RunRequest request{.device = device_,
                           .operation = kernel.version.operation,
                           .layout = layout,
                           .channels = input.channels,
                           .is_signed = input.is_signed,
                           .call = call,
                           .grid = grid_of(kernel, input.size, block),
                           .time_limit = time_limit_};
  std::byte* const shared = child_->memory().map(layout.total_bytes());
  share(input, shared, layout.input_pitch(), stream);

  Outcome outcome;
  try {
    child_->ask([&](const Channel& to) { to.send(Task::run, request, kernel.code, kernel.symbol); },
                [&](const Channel& from) { read_results(from, outcome); });
  } catch (const KernelError& error) {
    // Starting CUDA takes longer than mending a typo may.
    if (!child_->is_running()) warm_up();
    throw KernelError(fmt::format("{}: {}", kernel.version.name, error.what()));
  }
  outcome.launch = {.stage = kernel.version.stages.front(), .grid = request.grid};
  if (request.operation != Operation::boxes) {
    const std::byte* const pixels = shared + layout.input_bytes() + layout.output_pitch();
    outcome.pixels = {reinterpret_cast<const std::uint8_t*>(pixels), input.size.width,
                      input.size.height, layout.output_pitch()};
  }
  return outcome;
}

}  // namespace kernelscope::user_kernel
