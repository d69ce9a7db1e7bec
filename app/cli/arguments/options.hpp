// The options that many commands share: the version, and how files are read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "app/chain/settings.hpp"
#include "app/cli/arguments/command.hpp"
#include "app/io/read.hpp"
#include "app/recipes/users_choices.hpp"

namespace kernelscope::cli {

struct VersionOptions {
  std::string kernel;  // empty for the default
  std::optional<BlockShape> block;
  std::optional<int> device;

  void add_to(Command& command, const std::string& kernel_help);
};

// The block shape, checked against the version. A CPU version loses it, with a notice.
std::optional<BlockShape> settled_block(const Version& version, std::optional<BlockShape> block);

// That notice. A shape that no GPU could run is an ArgumentError all the same.
void pass_over_block(const Version& cpu_version, BlockShape block);

void add_pixel_limit_option(Command& command, std::int64_t& max_pixels);
void add_device_option(Command& command, std::optional<int>& device);
void add_read_options(Command& command, io::ReadOptions& options, bool with_ids);

// --set and --with.
void add_users_options(Command& command, UsersChoices& choices);

}  // namespace kernelscope::cli
