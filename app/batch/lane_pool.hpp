// Lends a batch's threads as many lanes through the GPU as its free memory holds.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "app/base/failure.hpp"

namespace kernelscope {

template <class Lane>
class LanePool {
 public:
  // `free_bytes` is asked once, before the first lane opens.
  explicit LanePool(std::function<std::size_t()> free_bytes) : free_bytes_(std::move(free_bytes)) {}

  // Waits for a lane, and runs `work` on it. If the GPU's memory runs out, it runs `work` once more
  // with the GPU to itself. False if the frame does not fit even then.
  bool run(std::int64_t pixels, const std::function<void(Lane&)>& work) {
    return attempt(pixels, false, work) || attempt(pixels, true, work);
  }

  [[nodiscard]] std::size_t most_open() const { return most_open_; }

 private:
  // The longest chain's buffers and workspaces, with room to spare.
  static constexpr std::size_t bytes_per_pixel = 24;
  static constexpr std::size_t bytes_per_lane = std::size_t{16} << 20U;

  // Half of what is free is left to the GPU's other users.
  [[nodiscard]] std::size_t lanes_for(std::int64_t pixels) const {
    const std::size_t bytes = bytes_per_lane + bytes_per_pixel * std::max(pixels, largest_frame_);
    return std::clamp<std::size_t>(budget_.value_or(0) / 2 / bytes, 1, ceiling_);
  }

  // Null if the caller is to open one.
  std::unique_ptr<Lane> take(std::int64_t pixels, bool alone) {
    std::unique_lock lock(mutex_);
    if (!budget_) budget_ = free_bytes_();
    if (alone) ++wanting_all_;
    returned_.wait(
        lock, [&] { return alone ? lent_ == 0 : wanting_all_ == 0 && lent_ < lanes_for(pixels); });
    const std::size_t spare = alone ? 0 : lanes_for(pixels) - lent_;
    idle_.resize(std::min(idle_.size(), spare));
    ++lent_;
    most_open_ = std::max(most_open_, lent_);
    if (idle_.empty()) return nullptr;
    std::unique_ptr<Lane> lane = std::move(idle_.back());
    idle_.pop_back();
    return lane;
  }

  // A lane that failed is null.
  void give_back(std::unique_ptr<Lane> lane, std::int64_t pixels, bool alone) {
    const std::scoped_lock lock(mutex_);
    --lent_;
    if (alone) --wanting_all_;
    if (lane) {
      largest_frame_ = std::max(largest_frame_, pixels);
      // It fits alone and did not among the others, so the estimate was too low.
      if (alone) ceiling_ = std::max<std::size_t>(std::min(lanes_for(pixels), most_open_) / 2, 1);
      idle_.push_back(std::move(lane));
    }
    returned_.notify_all();
  }

  bool attempt(std::int64_t pixels, bool alone, const std::function<void(Lane&)>& work) {
    std::unique_ptr<Lane> lane = take(pixels, alone);
    try {
      if (!lane) lane = std::make_unique<Lane>();
      work(*lane);
    } catch (const std::exception& error) {
      lane.reset();
      give_back(nullptr, pixels, alone);
      if (is_out_of_gpu_memory(error)) return false;
      throw;
    }
    give_back(std::move(lane), pixels, alone);
    return true;
  }

  std::function<std::size_t()> free_bytes_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Lane>> idle_;
  std::optional<std::size_t> budget_;
  std::size_t ceiling_ = SIZE_MAX;
  std::size_t lent_ = 0;
  std::size_t most_open_ = 0;
  int wanting_all_ = 0;
  std::int64_t largest_frame_ = 0;  // that has fitted
};

}  // namespace kernelscope
