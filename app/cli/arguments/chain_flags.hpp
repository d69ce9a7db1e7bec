// All the options that decide a result: the steps', the crop, a table's, and a preset under them.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "app/cli/arguments/needed_steps.hpp"
#include "app/cli/arguments/step_flags.hpp"
#include "app/io/read.hpp"
#include "app/recipes/preset.hpp"

namespace kernelscope::cli {

class ChainFlags {
 public:
  // For each of these operations, and the steps that can come before it.
  void add_to(Command& command, std::span<const Operation> for_operations);
  void add_table_options(Command& command, bool with_measures);

  // As --preset does. A user's step in it is compiled for that GPU.
  void take_preset(const std::string& path, int device = 0);

  // Null without one.
  [[nodiscard]] Settings* preset_chain() { return preset_ ? &preset_->chain : nullptr; }

  // The steps' options as they were given, and what they are laid over.
  [[nodiscard]] StepOptions flags() const;
  [[nodiscard]] ChainBase base(std::vector<Step> known = {}) const;

  // Each is what the flags give, or else the preset. They throw an ArgumentError for two that
  // exclude each other.
  [[nodiscard]] CommandSteps steps_for(Operation operation, std::vector<Step> known = {}) const;
  [[nodiscard]] std::optional<Area> crop() const;
  [[nodiscard]] TableOptions table() const;
  [[nodiscard]] io::ReadOptions reading(const io::ReadOptions& flags) const;

  // As in StepFlags, which says nothing of a preset's values.
  void tell_of_unused(const Settings& settings) const { steps_.tell_of_unused(settings); }
  [[nodiscard]] std::optional<Operation> implied_operation() const;

  [[nodiscard]] const std::string& preset_path() const { return preset_path_; }

 private:
  StepFlags steps_;
  std::string preset_path_;
  std::optional<Preset> preset_;
  std::optional<Area> crop_;
  std::optional<std::uint32_t> min_area_;
  std::optional<std::uint32_t> max_area_;
  std::optional<io::PixelSize> pixel_size_;
  bool splits_ = false;
};

}  // namespace kernelscope::cli
