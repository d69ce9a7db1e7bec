#include "app/batch/in_order.hpp"

#include <utility>

namespace kernelscope {
namespace {

// Room for thousands of frames, which may finish while the first waits for CUDA to start.
constexpr std::size_t max_held_bytes = std::size_t{8} << 20;

std::size_t bytes_of(const FrameResult& result) {
  std::size_t bytes = sizeof result +
                      result.objects.boxes.size() * (sizeof(Box) + sizeof(std::uint32_t)) +
                      result.objects.measures.size() * sizeof(Measures) +
                      result.coding.palette.size() * sizeof(std::uint32_t);
  for (const std::string& counts : result.run_lengths) bytes += sizeof(std::string) + counts.size();
  return bytes;
}

}  // namespace

bool InOrder::put(FrameResult result) {
  std::unique_lock lock(mutex_);
  if (cause_) return false;
  held_bytes_ += bytes_of(result);
  const std::size_t order = result.frame.order;
  held_.emplace(order, std::move(result));
  try {
    deliver_ready();
  } catch (...) {
    cause_ = std::current_exception();
  }
  has_room_.notify_all();
  // Whoever has the next frame has not put it yet, and so is not waiting here.
  has_room_.wait(lock, [&] { return cause_ || held_bytes_ <= max_held_bytes; });
  return !cause_;
}

void InOrder::deliver_ready() {
  for (; held_.contains(next_); ++next_) {
    const auto ready = held_.extract(next_);
    held_bytes_ -= bytes_of(ready.mapped());
    sink_.deliver(ready.mapped());
  }
}

void InOrder::abandon(std::exception_ptr cause) {
  const std::scoped_lock lock(mutex_);
  if (!cause_) cause_ = std::move(cause);
  has_room_.notify_all();
}

void InOrder::rethrow() {
  const std::scoped_lock lock(mutex_);
  if (cause_) std::rethrow_exception(cause_);
}

}  // namespace kernelscope
