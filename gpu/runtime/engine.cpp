#include "gpu/runtime/engine.hpp"

#include <cstdint>
#include <cstring>

#include "gpu/runtime/check.hpp"
#include "gpu/runtime/device.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail {
namespace {

// Coordinates with a tile and its halo added must fit an int, and pixel indices 32 bits.
constexpr int max_side = 1 << 24;
constexpr std::int64_t max_pixels = 4'000'000'000;

// Side-by-side crops of one image interleave in memory without sharing a byte, so this looks
// at rows.
bool overlap(const Region& a, const Region& b) {
  const auto start = [](const Region& r) { return reinterpret_cast<std::uintptr_t>(r.data); };
  const auto row_bytes = [](const Region& r) {
    return std::size_t{1} * r.size.width * r.pixel_bytes;
  };
  const auto end = [&](const Region& r) {
    return start(r) + (r.size.height - 1) * r.pitch + row_bytes(r);
  };
  if (end(a) <= start(b) || end(b) <= start(a)) return false;

  for (int y = 0; y < a.size.height; ++y) {
    const std::uintptr_t first = start(a) + y * a.pitch;
    const std::uintptr_t last = first + row_bytes(a) - 1;
    if (last < start(b) || first >= end(b)) continue;
    const std::uintptr_t nearest_row_of_b = last - (last - start(b)) % b.pitch;
    if (nearest_row_of_b + row_bytes(b) > first) return true;
  }
  return false;
}

}  // namespace

Engine::Engine(Operation operation, Size max_size, u32 capacity, const Options& options)
    : rung_(find_rung(operation, options.version)), max_size_(max_size) {
  if (max_size.width < 1 || max_size.height < 1 || max_size.width > max_side ||
      max_size.height > max_side || max_size.pixels() > max_pixels) {
    refuse(concat("the size is ", max_size, "; each side must be from 1 to ", max_side,
                  ", with at most ", max_pixels, " pixels"));
  }
  context_.capacity = capacity;
  context_.block = version().blocks.preferred;
  if (options.block) set_block(*options.block);
  if (version().on_gpu()) {
    const LoadedCode code = loaded_code();
    context_.multiprocessors = code.multiprocessors;
    context_.can_start_early = code.can_start_early;
  }
  if (rung_.reserve != nullptr) {
    Arena arena(nullptr, max_size, capacity);
    rung_.reserve(arena);
    workspace_ = allocate(arena.used());
    context_.workspace = workspace_.data();
  }
}

void Engine::set_block(BlockShape block) {
  if (!version().blocks.accepts(block)) {
    refuse(concat("the block shape ", block, " is not accepted; it takes ",
                  version().blocks.describe()));
  }
  context_.block = block;
}

Buffer Engine::allocate(std::size_t bytes) const {
  if (!version().on_gpu()) return {Allocation::host, bytes};
  Buffer buffer(Allocation::device, bytes);
  if (bytes == 0) return buffer;
  // The caller's stream may not wait for the default one, so the zeros must be there on return.
  const OwnedStream stream = make_stream();
  check(cudaMemsetAsync(buffer.data(), 0, bytes, stream.get()), "clearing the workspace");
  synchronise(stream.get());
  return buffer;
}

void Engine::allocate_results(std::size_t bytes) {
  results_ = allocate(bytes);
  if (!version().on_gpu()) std::memset(results_.data(), 0, bytes);
}

void Engine::download(const void* result, void* to, std::size_t bytes, Stream stream) const {
  if (bytes == 0) return;
  if (!version().on_gpu()) {
    std::memcpy(to, result, bytes);
    return;
  }
  check(cudaMemcpyAsync(to, result, bytes, cudaMemcpyDeviceToHost, stream), "downloading results");
  synchronise(stream);
}

void Engine::check_view(const Region& view, std::string_view role) const {
  if (view.memory != version().memory) {
    refuse(version().on_gpu()
               ? "it runs on the GPU and takes device views; `cpu` takes host views"
               : "it runs on the CPU and takes host views; `tuned` takes device views");
  }
  if (view.data == nullptr || view.size.width < 1 || view.size.height < 1) {
    refuse(concat("the ", role, " view is empty; it needs data and a size of at least 1x1"));
  }
  if (view.size.width > max_size_.width || view.size.height > max_size_.height) {
    refuse(concat("the ", role, " is ", view.size, ", and this object was made for at most ",
                  max_size_));
  }
  const std::size_t row_bytes = std::size_t{1} * view.size.width * view.pixel_bytes;
  if (view.pitch < row_bytes) {
    refuse(concat("the ", role, "'s pitch is ", view.pitch, "; it must be at least a row's ",
                  row_bytes, " bytes"));
  }
  if ((reinterpret_cast<std::uintptr_t>(view.data) | view.pitch) % view.alignment != 0) {
    refuse(concat("the ", role, "'s address and pitch must be multiples of its pixels' ",
                  view.alignment, " bytes"));
  }
}

void Engine::check_views(const Region& input, const Region& output) const {
  check_view(input, "input");
  check_view(output, "output");
  if (input.size != output.size) {
    refuse(concat("the input is ", input.size, " and the output ", output.size,
                  "; they must be one size"));
  }
  if (overlap(input, output)) refuse("the input and the output overlap; they must be apart");
}

void Engine::refuse(std::string_view why) const {
  throw ArgumentError(concat(name_of(version().operation), ' ', version().name, ": ", why));
}

void observe(Operator& watched, LaunchObserver* observer) {
  Engine::of(watched).set_observer(observer);
}

}  // namespace kernelscope::detail

namespace kernelscope {

Operator::Operator(Operation operation, Size max_size, std::uint32_t capacity,
                   const Options& options)
    : engine_(std::make_unique<detail::Engine>(operation, max_size, capacity, options)) {}
Operator::Operator(Operator&&) noexcept = default;
Operator& Operator::operator=(Operator&&) noexcept = default;
Operator::~Operator() = default;

const Version& Operator::version() const { return engine_->version(); }
Size Operator::max_size() const { return engine_->max_size(); }
std::size_t Operator::workspace_bytes() const { return engine_->workspace_bytes(); }
BlockShape Operator::block() const { return engine_->block(); }
void Operator::set_block(BlockShape block) { engine_->set_block(block); }

}  // namespace kernelscope
