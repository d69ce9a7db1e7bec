// The settings as they were, for undo and redo.
#pragma once

#include <optional>
#include <vector>

#include "app/pipeline/preset.hpp"

namespace kernelscope::viewer {

class History {
 public:
  struct Moment {
    pipeline::Preset preset = {};
    Operation chosen = {};
    // Of a user's operation that runs. The preset has no step for it.
    std::optional<Values> users_values = {};
  };

  // Settings that differ from the present ones follow them, and what was undone is gone.
  void record(const Moment& now) {
    constexpr std::size_t most = 200;
    if (!moments_.empty() && moments_[present_].preset == now.preset &&
        moments_[present_].users_values == now.users_values) {
      moments_[present_].chosen = now.chosen;
      return;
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

 private:
  std::vector<Moment> moments_;
  std::size_t present_ = 0;
};

}  // namespace kernelscope::viewer
