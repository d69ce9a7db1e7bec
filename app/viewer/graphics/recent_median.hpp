// The median of the last few values, which one stall does not move.
#pragma once

#include <algorithm>
#include <vector>

namespace kernelscope::viewer {

class RecentMedian {
 public:
  void add(double value) {
    if (values_.size() == kept) values_.erase(values_.begin());
    values_.push_back(value);
  }

  void clear() { values_.clear(); }

  // Of an even number, the lower of the middle two; 0 of none.
  [[nodiscard]] double value() const {
    std::vector<double> sorted = values_;
    std::ranges::sort(sorted);
    return sorted.empty() ? 0 : sorted[(sorted.size() - 1) / 2];
  }

 private:
  static constexpr std::size_t kept = 5;

  std::vector<double> values_;
};

}  // namespace kernelscope::viewer
