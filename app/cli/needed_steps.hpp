// The steps that options bring with them, and what the options say about the input.
#pragma once

#include <optional>
#include <string>

#include "app/io/read.hpp"
#include "app/pipeline/step_options.hpp"

namespace kernelscope::cli {

struct CommandSteps {
  pipeline::StepOptions options;  // with the source and the steps that they need
  io::MaskUse mask_use = io::MaskUse::ids;
  std::string merging_option = {};  // that would make one object of a mask's touching ids
};

// For the command of that operation. The flags override the preset. Throws an ArgumentError where
// they contradict each other.
CommandSteps with_needed_steps(Operation operation, pipeline::StepOptions flags,
                               const std::optional<pipeline::Settings>& preset);

}  // namespace kernelscope::cli
