// The options that many commands share: the stages' parameters, the version and how files are read.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/cli/command.hpp"
#include "app/io/read.hpp"
#include "app/pipeline/settings.hpp"

namespace kernelscope::cli {

// Only what was given, since the defaults depend on the operation and on --from.
class StageOptions {
 public:
  // Declares the options of each operation and of the stages that can come before it.
  void add_to(Command& command, std::span<const Operation> for_operations);

  // The operation's defaults with these options on top. `source` stands in for a missing --from.
  // The version is the CPU's default. Throws an ArgumentError for a bad value.
  [[nodiscard]] pipeline::Settings settings(Operation operation,
                                            std::optional<pipeline::Source> source = {}) const;

  // Prints a notice for each option that no stage of these settings reads. It is no error, so that
  // a script can give one set of options to several calls.
  void tell_of_unused(const pipeline::Settings& settings, bool splits = false) const;

  // The operation that these options ask for by themselves, if any.
  [[nodiscard]] std::optional<Operation> implied_operation() const;
  [[nodiscard]] std::optional<pipeline::Source> source() const { return source_; }
  [[nodiscard]] bool has_threshold() const { return threshold_ || otsu_; }

 private:
  void add_blur(Command& command);
  void add_canny(Command& command);
  void add_label(Command& command, bool with_ids);

  std::optional<pipeline::Source> source_;
  std::optional<GrayWeights> weights_;
  std::optional<int> blur_;
  std::optional<double> sigma_;
  std::optional<double> low_;
  std::optional<double> high_;
  bool l2_ = false;
  std::optional<int> threshold_;
  bool otsu_ = false;
  bool invert_ = false;
  std::optional<int> connectivity_;
  std::optional<BoxesParams> boxes_;
};

struct VersionOptions {
  std::string kernel;  // empty for the default
  std::optional<BlockShape> block;
  std::optional<int> device;

  void add_to(Command& command, const std::string& kernel_help);
};

// Checks the version and its block shape. A CPU version loses the shape, with a notice.
void settle_block(pipeline::Settings& settings);

// That notice. A shape that no GPU could run is an ArgumentError all the same.
void pass_over_block(const Version& cpu_version, BlockShape block);

void add_pixel_limit_option(Command& command, std::int64_t& max_pixels);
void add_device_option(Command& command, std::optional<int>& device);
void add_read_options(Command& command, io::ReadOptions& options, bool with_ids);

}  // namespace kernelscope::cli
