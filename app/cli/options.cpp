#include "app/cli/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "app/cli/console.hpp"
#include "app/cli/values.hpp"

namespace kernelscope::cli {

using pipeline::Settings;
using pipeline::Source;

namespace {

// The library's own check then says what is allowed.
int parse_any_int(std::string_view text) {
  return parse_int(text, std::numeric_limits<int>::min(), std::numeric_limits<int>::max());
}

BoxesParams parse_background(const std::string& text) {
  if (text == "none") return {.background = std::nullopt};
  try {
    return {static_cast<std::uint32_t>(parse_integer(text, 0, UINT32_MAX))};
  } catch (const ArgumentError&) {
    refuse_value(text, "an id from 0 to 4294967295, or none; negative ids never get a box");
  }
}

io::Range parse_range(const std::string& text) {
  const std::vector<std::string> ends = split_list(text);
  if (ends.size() != 2 || parse_number(ends[0]) >= parse_number(ends[1])) {
    refuse_value(text, "LO,HI with LO below HI");
  }
  return {parse_number(ends[0]), parse_number(ends[1])};
}

}  // namespace

void StageOptions::add_to(Command& command, std::span<const Operation> for_operations) {
  const Operation last = *std::ranges::max_element(for_operations);
  command.section("STAGES");
  command.option("--weights", "opencv|fast", "Gray's weights [opencv]", [this](const auto& text) {
    weights_ = parse_choice<GrayWeights>(
        text, {{"opencv", GrayWeights::opencv}, {"fast", GrayWeights::fast}});
  });
  if (last >= Operation::blur) add_blur(command);
  if (last >= Operation::canny) add_canny(command);
  if (last >= Operation::label) add_label(command, last == Operation::boxes);
  if (last == Operation::boxes) {
    command.option("--background", "ID|none", "The id that gets no box [0]",
                   [this](const auto& text) { boxes_ = parse_background(text); });
  }
}

void StageOptions::add_blur(Command& command) {
  command.option("--blur", "SIZE",
                 "The Gaussian's size: odd, to 31, or 0 for none [5 for blur and edges, else 0]",
                 [this](const auto& text) { blur_ = parse_any_int(text); });
  command.option("--sigma", "S", "The Gaussian's sigma; 0 derives it from the size [0]",
                 [this](const auto& text) { sigma_ = parse_number(text); });
}

void StageOptions::add_canny(Command& command) {
  command.option("--low", "T", "Canny's threshold for weak edges [50]",
                 [this](const auto& text) { low_ = parse_number(text); });
  command.option("--high", "T", "Canny's threshold for strong edges [150]",
                 [this](const auto& text) { high_ = parse_number(text); });
  command.flag("--l2", "Measure gradients by their length, not by |dx| + |dy|", l2_);
}

void StageOptions::add_label(Command& command, bool with_ids) {
  command.option("--from", with_ids ? "ids|threshold|edges" : "threshold|edges",
                 with_ids ? "Where the objects come from [ids for boxes, threshold for label]"
                          : "Where the objects come from [threshold]",
                 [this](const auto& text) {
                   source_ = parse_choice<Source>(text, {{"ids", Source::ids},
                                                         {"threshold", Source::threshold},
                                                         {"edges", Source::edges}});
                 });
  command.option("--threshold", "T|otsu", "Foreground is above it; from 0 to 255 [0]",
                 [this](const auto& text) {
                   otsu_ = text == "otsu";
                   try {
                     threshold_ = otsu_ ? 0 : parse_int(text, 0, 255);
                   } catch (const ArgumentError&) {
                     refuse_value(text, "a whole number from 0 to 255, or otsu");
                   }
                 });
  command.flag("--invert", "Label the background instead", invert_);
  command.option(
      "--connectivity", "8|4", "Whether pixels that touch at a corner join [8]",
      [this](const auto& text) { connectivity_ = parse_choice<int>(text, {{"8", 8}, {"4", 4}}); });
}

Settings StageOptions::settings(Operation operation, std::optional<Source> source) const {
  if (source_) source = source_;
  // `all --from ids` is about boxes alone.
  if (operation != Operation::boxes && source == Source::ids) source.reset();
  Settings settings = pipeline::default_settings(operation, source);
  settings.gray.weights = weights_.value_or(settings.gray.weights);
  settings.blur = {blur_.value_or(settings.blur.size), sigma_.value_or(settings.blur.sigma)};
  settings.canny = {low_.value_or(settings.canny.low), high_.value_or(settings.canny.high), l2_};
  settings.label = {threshold_.value_or(settings.label.threshold), otsu_, invert_,
                    connectivity_.value_or(settings.label.connectivity)};
  settings.boxes = boxes_.value_or(settings.boxes);
  settings.version = pipeline::default_version(operation, Memory::host).name;
  pipeline::validate(settings);
  return settings;
}

void StageOptions::refuse_unused(const Settings& settings, bool splits) const {
  const bool finds_objects = settings.operation >= Operation::label;
  const auto require = [&](bool given, bool is_read, std::string_view option,
                           std::string_view cure) {
    if (!given || is_read) return;
    throw ArgumentError(fmt::format(
        "{} has no effect on {}{}", option, name_of(settings.operation),
        finds_objects ? fmt::format(" --from {}; it needs {}", name_of(settings.source), cure)
                      : "; leave it out"));
  };
  const bool ids = pipeline::reads_ids(settings);
  const bool edges = pipeline::has_stage(settings, Operation::canny);
  const bool labels = pipeline::has_stage(settings, Operation::label);
  const std::string_view picture = "--from threshold or --from edges";
  require(source_.has_value(), finds_objects && source_ == settings.source, "--from", picture);
  require(weights_.has_value(), !ids, "--weights", picture);
  require(blur_.value_or(0) != 0, !ids && settings.operation != Operation::gray, "--blur", picture);
  require(low_.has_value(), edges, "--low", "--from edges");
  require(high_.has_value(), edges, "--high", "--from edges");
  require(l2_, edges, "--l2", "--from edges");
  require(has_threshold(), labels && !edges, "--threshold", "--from threshold");
  require(invert_, labels, "--invert", picture);
  require(connectivity_.has_value(), labels || splits, "--connectivity", "--split, or a picture");
  require(boxes_.has_value(), ids, "--background", "boxes --from ids");
  if (settings.blur.sigma != 0 && settings.blur.size == 0) {
    print_notice("--sigma has no effect without a blur; add --blur SIZE");
  }
}

std::optional<Operation> StageOptions::implied_operation() const {
  if (source_ || boxes_) return Operation::boxes;
  if (has_threshold() || invert_ || connectivity_) return Operation::label;
  if (low_ || high_ || l2_ || blur_ || sigma_ || weights_) return Operation::canny;
  return std::nullopt;
}

void VersionOptions::add_to(Command& command, const std::string& kernel_help) {
  command.section("VERSION");
  command.option("--kernel", "NAME", kernel_help, kernel);
  command.option("--block", "WxH", "The CUDA block's shape [the version's own]",
                 [this](const auto& text) {
                   const Size size = parse_size(text);
                   block = {size.width, size.height};
                 });
  add_device_option(command, device);
}

void add_device_option(Command& command, std::optional<int>& device) {
  command.option("--device", "N", "The GPU to use [0]",
                 [&device](const auto& text) { device = parse_int(text, 0); });
}

void add_read_options(Command& command, io::ReadOptions& options, bool with_ids) {
  command.section("READING");
  command.option("--range", "LO,HI", "The stored values of a picture that become 0 and 255",
                 [&options](const auto& text) { options.range = parse_range(text); });
  if (with_ids) {
    command.option("--ids", "rgb|gray", "How a colour mask holds ids: R + 256 G + 65536 B, or gray",
                   [&options](const auto& text) {
                     options.ids = parse_choice<io::IdColors>(
                         text, {{"rgb", io::IdColors::rgb}, {"gray", io::IdColors::gray}});
                   });
  }
  command.option(
      "--max-pixels", "N", fmt::format("Refuse a larger image [{}]", io::default_max_pixels),
      [&options](const auto& text) { options.max_pixels = parse_integer(text, 1, INT64_MAX); });
}

}  // namespace kernelscope::cli
