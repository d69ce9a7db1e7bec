#include "app/chain/level_advice.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "gpu/runtime/samples.hpp"

namespace kernelscope {
namespace {

class Moments {
 public:
  // Values count from the level, which keeps the squares small.
  void add(double value) {
    ++count;
    sum_ += value;
    squares_ += value * value;
  }
  [[nodiscard]] double mean() const { return sum_ / count; }
  [[nodiscard]] double variance() const {
    return std::max(squares_ / count - mean() * mean(), 0.0);
  }

  double count = 0;

 private:
  double sum_ = 0;
  double squares_ = 0;
};

struct Glance {
  static constexpr int patch_side = 8;
  static constexpr int most_patches = 32;  // each way

  Glance(const AnyView& picture, double level) {
    const detail::Numbers samples(picture);
    const int channels = channel_count(picture.channels);
    const auto above_level = [&](int x, int y) {
      const auto at = [&](int channel) { return samples(0, channels * x + channel, y); };
      return (channels == 1 ? at(0) : 0.299 * at(0) + 0.587 * at(1) + 0.114 * at(2)) - level;
    };
    const auto [width, height] = picture.size;
    const int across = std::min(width / patch_side, most_patches);
    const int down = std::min(height / patch_side, most_patches);
    if (across < 4 || down < 4) return;
    for (int patch = 0; patch < across * down; ++patch) {
      const int left = (width - patch_side) * (patch % across) / (across - 1);
      const int top = (height - patch_side) * (patch / across) / (down - 1);
      Moments own;
      for (int i = 0; i < patch_side * patch_side; ++i) {
        const double value = above_level(left + i % patch_side, top + i / patch_side);
        if (!std::isfinite(value)) continue;
        sides.at(value > 0 ? 1 : 0).add(value);
        own.add(value > 0 ? 1 : 0);
      }
      if (own.count == 0) continue;
      patches.add(own.mean());
      const bool is_on_border =
          left == 0 || top == 0 || left + patch_side == width || top + patch_side == height;
      if (is_on_border) border.add(own.mean());
    }
  }

  std::array<Moments, 2> sides;  // the pixels up to the level, and those above it
  Moments patches;               // the share of each that is above it
  Moments border;                // the same, of those that lie there
};

}  // namespace

std::optional<double> level_of(const Settings& settings, const Figures& figures) {
  std::optional<double> level;
  for (const Step& step : settings.steps) {
    if (step.operation() != Operation::threshold) continue;
    level.reset();
    if (!step.values.reads("level")) continue;
    level = is_word(step.values["level"]) ? figures.at(step.id()).at("threshold")
                                          : step.values["level"];
  }
  return level;
}

std::optional<LevelAdvice> advise_on_level(const Settings& settings, const Figures& figures,
                                           const ChainInput& input) {
  const auto cut = std::ranges::find_if(settings.steps, [](const Step& step) {
    return step.operation() != Operation::gray && step.operation() != Operation::blur;
  });
  if (cut == settings.steps.end() || cut->operation() != Operation::threshold ||
      !cut->values.reads("level") || !is_word(cut->values["level"])) {
    return std::nullopt;
  }
  LevelAdvice advice{cut->id(), figures.at(cut->id()).at("threshold")};
  const Glance glance(input.facts.scale ? input.stored : input.pixels, advice.level);
  const auto& [dark, bright] = glance.sides;
  if (dark.count == 0 || bright.count == 0) return advice;

  const double bright_share = glance.patches.mean();
  // Noise averages out over a patch, and objects do not.
  const bool has_no_shapes = glance.patches.variance() < 0.1 * bright_share * (1 - bright_share);
  // Uneven light survives that. But it leaves one narrow hump, and no gap between the two sides.
  const double gap = bright.mean() - dark.mean();
  const bool is_one_hump = gap * gap < 16 * std::min(dark.variance(), bright.variance()) &&
                           gap < 0.15 * std::abs(advice.level);
  advice.splits_noise = bright_share > 0.1 && bright_share < 0.9 && (has_no_shapes || is_one_hump);
  const auto taken = [&](double share) { return cut->values["invert"] != 0 ? 1 - share : share; };
  advice.takes_background =
      !advice.splits_noise && taken(bright_share) > 0.5 && taken(glance.border.mean()) > 0.6;
  return advice;
}

}  // namespace kernelscope
