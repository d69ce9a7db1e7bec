// The settings as they were, for undo and redo.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "app/recipes/preset.hpp"
#include "app/viewer/state/chains.hpp"

namespace kernelscope::viewer {

// How a deep picture comes to the screen, and whether it also comes to 8 bits for the chain.
struct Contrast {
  std::optional<io::Range> range = {};  // Black at and White at
  // Even a chain that needs no 8 bits gets them, so its levels are in those units.
  bool maps_by_range = false;
  bool maps_full_range = false;

  friend bool operator==(const Contrast&, const Contrast&) = default;
};

class History {
 public:
  struct Moment {
    Chains chains = {};
    std::optional<Area> crop = {};
    io::ReadOptions reading = {};  // without what follows from the contrast
    Contrast contrast = {};
    TableOptions table = {};
    StepId chosen = {};  // choosing another is nothing to undo

    friend bool operator==(const Moment&, const Moment&) = default;
  };

  // Settings that differ from the present ones follow them, and what was undone is gone.
  void record(const Moment& now) {
    constexpr std::size_t most = 200;
    if (!moments_.empty()) {
      const StepId chosen = std::exchange(moments_[present_].chosen, now.chosen);
      if (moments_[present_] == now) return;
      moments_[present_].chosen = chosen;
    }
    moments_.resize(std::min(moments_.size(), present_ + 1));
    if (moments_.size() == most) moments_.erase(moments_.begin());
    moments_.push_back(now);
    present_ = moments_.size() - 1;
  }

  [[nodiscard]] bool can_undo() const { return present_ > 0; }
  [[nodiscard]] bool can_redo() const { return present_ + 1 < moments_.size(); }
  const Moment& undo() { return moments_.at(--present_); }
  const Moment& redo() { return moments_.at(++present_); }

  // For a change that no undo may take back, such as a new build of a user's file.
  std::span<Moment> moments() { return moments_; }

 private:
  std::vector<Moment> moments_;
  std::size_t present_ = 0;
};

}  // namespace kernelscope::viewer
