// The steps that options bring with them, and what the options say about the input.
#pragma once

#include <optional>
#include <string>

#include "app/io/read.hpp"
#include "app/recipes/step_options.hpp"

namespace kernelscope::cli {

struct CommandSteps {
  StepOptions options;  // with the source and the steps that they need
  Settings chain = {};
  io::MaskUse mask_use = io::MaskUse::ids;
  std::string merging_option = {};  // that would make one object of a mask's touching ids
  std::optional<Settings> for_ids =
      {};  // in the chain's place, for a mask that is not black and white
};

// For the command of that operation. The flags override the preset. Throws an ArgumentError where
// they contradict each other.
CommandSteps with_needed_steps(Operation operation, const StepOptions& flags,
                               const ChainBase& base);

}  // namespace kernelscope::cli
