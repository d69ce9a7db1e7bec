#include "gpu/engine/engine.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <mutex>

#include "gpu/cpu/row_shares.hpp"
#include "gpu/runtime/check.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail {
namespace {

// Hash tables have at least twice as many slots, numbered in 32 bits.
constexpr u32 max_capacity = 1U << 30;

// Threads take whole images unless one image alone has rows enough for more of them.
int threads_for_batch(Size image, int images) {
  const int threads = omp_get_max_threads();
  return images >= std::min(cpu::most_shares(image), threads) ? std::min(images, threads) : 1;
}

}  // namespace

Engine::Engine(const Rung& rung, Size max_size, u32 capacity, const Options& options)
    : rung_(rung),
      description_(describe(rung.version.operation)),
      setup_(name_of(rung.version.operation), rung_.version, max_size, options),
      block_(options.block.value_or(version().blocks.preferred)) {
  if (version().name == "tuned")
    turn_images_ = std::min(options.batch, most_images_at_once(max_size));
  if (version().name == "cpu") threads_ = threads_for_batch(max_size, options.batch);
  if (has_table()) {
    if (capacity < 1 || capacity > max_capacity) {
      setup_.refuse(concat("the capacity is ", capacity, "; it must be from 1 to ", max_capacity));
    }
    turn_capacity_ = takes_turns()
                         ? std::min<std::int64_t>(capacity, turn_images_ * max_size.pixels())
                         : capacity;
  }
  allocate_workspace(options);
  Arena counting(nullptr, max_size, options.batch, capacity);
  take_results(counting);
  results_ = setup_.allocate(counting, options);
  if (!version().on_gpu()) std::fill_n(results_.data(), results_.size(), std::byte{});
  Arena arena(results_.data(), max_size, options.batch, capacity);
  take_results(arena);
}

void Engine::allocate_workspace(const Options& options) {
  const auto count = [&](void (*reserve)(Arena&)) {
    Arena counting(nullptr, max_size(), turn_images_, turn_capacity_);
    for (int thread = 0; reserve != nullptr && thread < threads_; ++thread) reserve(counting);
    return counting;
  };
  const Arena plain = count(rung_.reserve);
  const Arena deep = count(options.depth != Depth::bits8 ? rung_.reserve_deep : nullptr);
  workspace_ = setup_.allocate(deep.used() > plain.used() ? deep : plain, options);
}

void Engine::take_results(Arena& arena) {
  const auto take_rows = [&](u32 capacity, int images) {
    return Rows{arena.take<Box>(capacity),
                description_.has_sums ? arena.take<Sums>(capacity) : nullptr, capacity,
                arena.take<u32>(1), images > 1 ? arena.take<u32>(capacity) : nullptr};
  };
  if (has_table()) {
    if (arena.images == 1) image_zero_ = arena.take_zeros<u32>(1);
    rows_ = take_rows(arena.capacity, arena.images);
    turn_rows_.resize(takes_turns() ? threads_ : 0);
    for (Rows& rows : turn_rows_) rows = take_rows(turn_capacity_, turn_images_);
    if (description_.has_sums && setup_.depth() == Depth::any)
      deep_intensities_ = DeepIntensities(arena);
  }
  if (const std::size_t each = description_.figures.size(); each > 0) {
    figures_ = arena.take<u32>(each * arena.images);
  }
}

std::vector<AnyView> Engine::scratch_images(Size image) const {
  std::vector<AnyView> images;
  const std::function note = [&](void* data, std::size_t pitch, int pixel_bytes) {
    AnyView& view = images.emplace_back(image, integer_sample(pixel_bytes));
    view.data = data;
    view.pitch = pitch;
    view.memory = version().memory;
  };
  Arena arena(workspace_.data(), image, 1, turn_capacity_);
  arena.on_plane = &note;
  if (const auto reserve = ran_deep_ ? rung_.reserve_deep : rung_.reserve) reserve(arena);
  return images;
}

void Engine::set_block(BlockShape block) {
  if (!version().blocks.accepts(block)) setup_.refuse_block(block);
  block_ = block;
}

void Engine::run(const AnyView& input, const AnyView& output, const Values& values, Stream stream,
                 const AnyView& second, const Values* partner) {
  if (values.operation() != version().operation) {
    setup_.refuse(concat("the values are those of ", name_of(values.operation())));
  }
  const Call batch{input, second, output, values, figures_, rows_, partner, offsets_};
  setup_.check(batch);
  const OnDevice on_device(device());
  images_run_ = input.count;
  ran_deep_ =
      values.input() == Kind::ids ? static_cast<bool>(rung_.run_deep) : input.sample != Sample::u8;
  if (ran_deep_ && setup_.depth() == Depth::bits8 && input.count > 0)
    setup_.refuse("ids need an Options::depth above bits8");
  has_deep_intensities_ =
      !second.empty() && input.count > 0 && depth_of(second.sample) == Depth::any;
  if (has_table() && (input.count == 0 || takes_turns())) {
    if (version().on_gpu()) {
      setup_.context_for(input, stream).clear(rows_.count, sizeof(u32));
    } else {
      *rows_.count = 0;
    }
  }
  if (!has_deep_intensities_) return run_turns(batch, stream);
  Call without_intensity = batch;
  without_intensity.second = {};
  run_turns(without_intensity, stream);
  Context context = setup_.context_for(input, stream);
  context.observer = observer_;
  deep_intensities_.run(batch, context);
}

void Engine::run_turns(const Call& batch, Stream stream) const {
  const AnyView& input = batch.input;
  if (threads_ > 1 && threads_for_batch(input.size, input.count) > 1) return run_on_threads(batch);
  for (std::int64_t first = 0; first < input.count; first += turn_images_) {
    run_turn(batch, static_cast<int>(first), 0, stream);
  }
}

void Engine::run_turn(const Call& batch, int first, int thread, Stream stream) const {
  const auto own = [&](const AnyView& view) {
    return view.empty() ? view : view.images(first, std::min(turn_images_, view.count - first));
  };
  const Call call{.input = own(batch.input),
                  .second = own(batch.second),
                  .output = own(batch.output),
                  .values = batch.values,
                  .figures = batch.figures + first * description_.figures.size(),
                  .rows = turn_rows_.empty() ? batch.rows : turn_rows_[thread],
                  .partner = batch.partner,
                  .offsets = batch.offsets != nullptr ? batch.offsets + first : nullptr};
  Context context = setup_.context_for(call.input, stream);
  context.block = block_;
  context.workspace = workspace_.data() + workspace_.size() / threads_ * thread;
  context.capacity = turn_capacity_;
  context.observer = observer_;
  (ran_deep_ ? rung_.run_deep : rung_.run)(call, context);
  if (!turn_rows_.empty()) append_rows(call.rows, first, batch.rows, version().memory, context);
}

// The version's own job lies within this one, and so gets one thread.
void Engine::run_on_threads(const Call& batch) const {
  std::exception_ptr failure;
  std::mutex failing;
  std::atomic<std::int64_t> taken = 0;
  as_team(threads_, [&](int thread, int threads) {
    // Few enough at a time that the threads end together, and enough that they seldom queue here.
    const int helping = 1 + batch.input.count / (16 * threads);
    try {
      for (std::int64_t first = 0; (first = taken.fetch_add(helping)) < batch.input.count;) {
        const auto end = std::min<std::int64_t>(first + helping, batch.input.count);
        for (auto image = static_cast<int>(first); image < end; ++image)
          run_turn(batch, image, thread, nullptr);
      }
    } catch (...) {
      const std::scoped_lock lock(failing);
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace kernelscope::detail
