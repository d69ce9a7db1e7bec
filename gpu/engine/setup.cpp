#include "gpu/engine/setup.hpp"

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstdint>

#include "gpu/runtime/text.hpp"

namespace kernelscope::detail {
namespace {

// Pixel indices must fit 32 bits.
constexpr std::int64_t max_pixels = 4'000'000'000;

// Left to a kernel's own variables, beside its dynamic shared memory.
constexpr int static_shared_bytes = 1024;

std::atomic<int>& shared_bytes_limit() {
  static std::atomic<int> limit = INT_MAX;
  return limit;
}

}  // namespace

int most_images_at_once(Size image) {
  constexpr int tile = 32;
  constexpr int widest_gap = 288;  // between images that lie side by side
  const Size padded{divide_up(image.width, tile) * tile, divide_up(image.height, tile) * tile};
  return static_cast<int>(std::clamp<std::int64_t>(max_pixels / padded.pixels(), 1,
                                                   (1 << 30) / (padded.width + widest_gap)));
}

Setup::Setup(std::string_view work, const Version& version, Size max_size, const Options& options)
    : work_(work),
      version_(version),
      max_size_(max_size),
      max_batch_(options.batch),
      depth_(options.depth) {
  const int max_side = describe(version.operation).most_side;
  if (max_size.width < 1 || max_size.height < 1 || max_size.width > max_side ||
      max_size.height > max_side || max_size.pixels() > max_pixels) {
    refuse(concat("the size is ", max_size, "; each side must be from 1 to ", max_side,
                  ", with at most ", max_pixels, " pixels"));
  }
  if (max_batch_ < 1) refuse(concat("the batch is ", max_batch_, "; it must be 1 or more"));
  if (options.block && !version.blocks.accepts(*options.block)) refuse_block(*options.block);
  if (!version.on_gpu()) return;
  device_ = options.device ? *options.device : current_device_index();
  if (device_ < 0) refuse(concat("the device is ", device_, "; they count from 0"));
  code_ = loaded_code(device_);
}

Buffer Setup::allocate(const Arena& counted, const Options& options) const {
  if (counted.used() == 0) return {};
  const OnDevice on_device(device_);
  Buffer buffer(options.allocator != nullptr ? options.allocator
                                             : allocator_of(allocation_in(version_.memory)),
                counted.used());
  if (!version_.on_gpu()) {
    std::fill_n(buffer.data(), counted.zeros(), std::byte{});
  } else if (options.stream) {
    if (counted.zeros() > 0) context_for({}, *options.stream).clear(buffer.data(), counted.zeros());
  } else {
    // The caller's stream may not wait for the default one, so the zeros must be there on return.
    const OwnedStream stream = make_stream();
    context_for({}, stream.get()).clear(buffer.data(), buffer.size());
    synchronise(stream.get());
  }
  return buffer;
}

void limit_shared_bytes(int bytes) { shared_bytes_limit() = bytes; }

Context Setup::context_for(const AnyView& input, Stream stream) const {
  return {.image = input.size,
          .images = input.count,
          .block = version_.blocks.preferred,
          .stream = stream,
          .workspace = nullptr,
          .capacity = 0,
          .multiprocessors = code_.multiprocessors,
          .shared_bytes = std::max(
              std::min(code_.shared_bytes, shared_bytes_limit().load()) - static_shared_bytes, 0),
          .can_start_early = code_.can_start_early,
          .observer = nullptr,
          .sample_bytes = bytes_of(input.sample)};
}

void Setup::refuse(std::string_view why) const {
  throw ArgumentError(concat(work_, ' ', version_.name, ": ", why));
}

void Setup::refuse_block(BlockShape block) const {
  refuse(
      concat("the block shape ", block, " is not accepted; it takes ", version_.blocks.describe()));
}

}  // namespace kernelscope::detail
