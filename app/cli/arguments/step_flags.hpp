// The options of a chain's steps, made from the operations' presentations.
#pragma once

#include <optional>
#include <span>

#include "app/cli/arguments/command.hpp"
#include "app/recipes/step_options.hpp"

namespace kernelscope::cli {

class StepFlags {
 public:
  // Declares the options of each operation and of the steps that can come before it.
  void add_to(Command& command, std::span<const Operation> for_operations);

  // Throws an ArgumentError if two of them exclude each other.
  [[nodiscard]] const StepOptions& given() const;

  // Prints a notice for each option that another one has ruled out, as `--from edges` does
  // --threshold. Throws an ArgumentError for an option that lacks the one it goes with.
  void tell_of_unused(const Settings& settings) const;

  // The operation that these options ask for by themselves, if any.
  [[nodiscard]] std::optional<Operation> implied_operation() const;

 private:
  void add_source(Command& command, std::span<const Operation> for_operations);
  void add_control(Command& command, Operation operation, const Control& control);
  void add_range(Command& command, const Control& start, const Control& end);

  StepOptions given_;
};

}  // namespace kernelscope::cli
