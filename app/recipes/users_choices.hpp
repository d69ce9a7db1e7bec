// What --set and --with say about a user's step.
#pragma once

#include <string>
#include <vector>

#include "app/chain/settings.hpp"

namespace kernelscope {

struct UsersChoices {
  std::vector<std::string> assignments = {};  // NAME=VALUE
  std::vector<std::string> inputs = {};       // NAME=FILE

  [[nodiscard]] bool any() const { return !assignments.empty() || !inputs.empty(); }

  // Reads the files. Throws an ArgumentError that says what the step allows.
  void apply_to(Step& step) const;
};

// The step of a file's own operation, at that rung.
Step users_step(const SharedKernel& rung);

// In the order of its file. None for a step that is built in.
std::vector<std::string> further_input_names(const Step& step);

// Throws an ArgumentError that lists the names, or a FileError.
void give_input(Step& step, const std::string& name, const std::string& path);

// Throws an ArgumentError that asks for --with, unless each further input has its file.
void require_inputs(const Settings& settings);

}  // namespace kernelscope
