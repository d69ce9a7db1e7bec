// What a glance at a picture says about the level that was found for it.
#pragma once

#include <optional>

#include "app/chain/chain.hpp"

namespace kernelscope {

// That of the chain's last threshold, in stored values. Empty if it has none, or an adaptive one.
std::optional<double> level_of(const Settings& settings, const Figures& figures);

struct LevelAdvice {
  StepId step;
  double level = 0;
  bool splits_noise = false;      // the picture seems to hold nothing else
  bool takes_background = false;  // what it takes fills most of the picture, and of its border
};

// From a few thousand patches of the input, which lies on the host. Empty unless Otsu's or Li's
// level cuts the picture itself, blurred or not.
std::optional<LevelAdvice> advise_on_level(const Settings& settings, const Figures& figures,
                                           const ChainInput& input);

}  // namespace kernelscope
