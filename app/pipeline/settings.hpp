// What to run: an operation, the parameters of every stage up to it, and its version.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/pipeline/user_kernel/kernel.hpp"
#include "kernelscope/kernelscope.hpp"

namespace kernelscope::pipeline {

// Where label and boxes find their objects. Only boxes reads ids.
enum class Source : std::uint8_t { ids, threshold, edges };

std::string_view name_of(Source source);
using kernelscope::name_of;

// The parameters of a stage that does not run are kept, and ignored.
struct Settings {
  Operation operation = Operation::canny;
  Source source = Source::threshold;
  GrayParams gray = {};
  BlurParams blur = {};  // a size of 0 leaves the stage out
  CannyParams canny = {};
  LabelParams label = {};  // edges need no threshold
  BoxesParams boxes = {};
  // These two apply to `operation` alone. Earlier stages run their default version in its memory.
  std::string version = "tuned";
  std::optional<BlockShape> block = {};
  std::shared_ptr<const user_kernel::Kernel> user_kernel = {};  // if set, in place of `version`

  friend bool operator==(const Settings&, const Settings&) = default;
};

// What the command of that name does with no options but, if given, --from.
Settings default_settings(Operation operation, std::optional<Source> source = {});

// The top of the ladder in that memory: `tuned` or `cpu`.
const Version& default_version(Operation operation, Memory memory);

// Throws an ArgumentError that lists the valid names.
const Version& version_of(const Settings& settings);

// Throws an ArgumentError that names what is allowed.
void validate(const Settings& settings);
void validate(const Version& version, BlockShape block);

// Whether the input is a mask rather than a picture.
bool reads_ids(const Settings& settings);

// The stages in order. The last is the operation itself.
std::vector<Operation> stages_of(const Settings& settings);
bool has_stage(const Settings& settings, Operation stage);

// The parameters as the stages get them.
BlurParams blur_params(const Settings& settings);
LabelParams label_params(const Settings& settings);
BoxesParams boxes_params(const Settings& settings);

}  // namespace kernelscope::pipeline
