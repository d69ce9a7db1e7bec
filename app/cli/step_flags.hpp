// The options of a chain's steps, made from the operations' descriptions.
#pragma once

#include <optional>
#include <span>

#include "app/cli/command.hpp"
#include "app/pipeline/step_options.hpp"

namespace kernelscope::cli {

class StepFlags {
 public:
  // Declares the options of each operation and of the steps that can come before it.
  void add_to(Command& command, std::span<const Operation> for_operations);

  // Throws an ArgumentError if two of them exclude each other.
  [[nodiscard]] const pipeline::StepOptions& given() const;

  // Prints a notice for each option that another one has ruled out, as `--from edges` does
  // --threshold. Throws an ArgumentError for an option that lacks the one it goes with.
  void tell_of_unused(const pipeline::Settings& settings) const;

  // The operation that these options ask for by themselves, if any.
  [[nodiscard]] std::optional<Operation> implied_operation() const;

 private:
  void add_source(Command& command, std::span<const Operation> for_operations);
  void add_parameter(Command& command, Operation operation, const Parameter& parameter);

  pipeline::StepOptions given_;
};

}  // namespace kernelscope::cli
