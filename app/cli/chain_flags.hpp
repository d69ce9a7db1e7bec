// All the options that decide a result: the steps', the crop, a table's, and a preset under them.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "app/cli/needed_steps.hpp"
#include "app/cli/step_flags.hpp"
#include "app/io/read.hpp"
#include "app/pipeline/preset.hpp"

namespace kernelscope::cli {

class ChainFlags {
 public:
  // For each of these operations, and the steps that can come before it.
  void add_to(Command& command, std::span<const Operation> for_operations);
  void add_table_options(Command& command, bool with_measures);

  // Each is what the flags give, or else the preset. They throw an ArgumentError for two that
  // exclude each other.
  [[nodiscard]] pipeline::StepOptions steps() const;  // as given, for several operations at once
  [[nodiscard]] CommandSteps steps_for(Operation operation) const;
  [[nodiscard]] std::optional<pipeline::Area> crop() const;
  [[nodiscard]] pipeline::TableOptions table() const;
  [[nodiscard]] io::ReadOptions reading(io::ReadOptions flags) const;

  // As in StepFlags, which says nothing of a preset's values.
  void tell_of_unused(const pipeline::Settings& settings) const { steps_.tell_of_unused(settings); }
  [[nodiscard]] std::optional<Operation> implied_operation() const;

  [[nodiscard]] const std::string& preset_path() const { return preset_path_; }

 private:
  [[nodiscard]] pipeline::StepOptions flags() const;

  StepFlags steps_;
  std::string preset_path_;
  std::optional<pipeline::Preset> preset_;
  std::optional<pipeline::Area> crop_;
  std::optional<std::uint32_t> min_area_;
  std::optional<std::uint32_t> max_area_;
  std::optional<io::PixelSize> pixel_size_;
  bool splits_ = false;
};

}  // namespace kernelscope::cli
