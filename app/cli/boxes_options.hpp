// What a call of `boxes` or `measure` asks for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/cli/job.hpp"
#include "app/io/box_export.hpp"

namespace kernelscope::cli {

struct BoxesOptions {
  JobOptions job;
  std::string output = "-";
  std::optional<io::BoxFormat> format;
  std::string overlay;
  std::vector<std::pair<std::int64_t, std::int64_t>> ignored;  // first and last ids
  bool run_lengths = false;
  std::string classes;
  bool classes_from_folders = false;
  std::string photos;
  std::string photo_extension;  // with its dot
};

}  // namespace kernelscope::cli
