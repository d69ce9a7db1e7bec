#include "app/cli/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/cli/console.hpp"
#include "app/cli/values.hpp"

namespace kernelscope::cli {

using pipeline::Settings;
using pipeline::Source;

namespace {

// Words the refusal of a bad number as a whole.
std::int64_t parse_integer_or(std::string_view text, std::int64_t least, std::int64_t most,
                              std::string_view allowed) {
  try {
    return parse_integer(text, least, most);
  } catch (const ArgumentError&) {
    refuse_value(text, allowed);
  }
}

int parse_blur(std::string_view text) {
  constexpr std::string_view allowed = "odd, from 1 to 31, or 0 for none";
  const auto size = static_cast<int>(parse_integer_or(text, 0, 31, allowed));
  if (size != 0 && size % 2 == 0) refuse_value(text, allowed);
  return size;
}

// A fraction changes nothing, as whole values are above 127.5 exactly when they are above 127.
int parse_threshold(std::string_view text) {
  const std::size_t point = text.find('.');
  const bool has_fraction = point != std::string_view::npos && !text.starts_with('-') &&
                            text.find_first_not_of("0123456789", point + 1) == std::string::npos;
  return static_cast<int>(parse_integer_or(has_fraction ? text.substr(0, point) : text, 0, 255,
                                           "a number from 0 to 255, or otsu"));
}

// Negative ids never get a box, so naming one leaves 0 a class like any other.
BoxesParams parse_background(std::string_view text) {
  const std::int64_t id =
      text == "none" ? -1 : parse_integer_or(text, INT32_MIN, UINT32_MAX, "a 32-bit id, or none");
  if (id < 0) return {.background = std::nullopt};
  return {static_cast<std::uint32_t>(id)};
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
                 [this](const auto& text) { blur_ = parse_blur(text); });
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
                   threshold_ = otsu_ ? 0 : parse_threshold(text);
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

void StageOptions::tell_of_unused(const Settings& settings, bool splits) const {
  // settings() lets this pass, for the sake of `all`.
  if (settings.operation == Operation::label && source_ == Source::ids) {
    pipeline::validate({.operation = Operation::label, .source = Source::ids});
  }
  const bool finds_objects = settings.operation >= Operation::label;
  const auto tell = [&](bool given, bool is_read, std::string_view option, std::string_view cure) {
    if (!given || is_read) return;
    print_notice(fmt::format(
        "{} has no effect on {}{}", option, name_of(settings.operation),
        finds_objects ? fmt::format(" --from {}; it needs {}", name_of(settings.source), cure)
                      : ""));
  };
  const bool ids = pipeline::reads_ids(settings);
  const bool blurs = pipeline::has_stage(settings, Operation::blur);
  const bool edges = pipeline::has_stage(settings, Operation::canny);
  const bool labels = pipeline::has_stage(settings, Operation::label);
  const std::string_view picture = "--from threshold or --from edges";
  tell(source_.has_value(), finds_objects, "--from", "");
  tell(weights_.has_value(), !ids, "--weights", picture);
  tell(blur_.value_or(0) != 0, blurs, "--blur", picture);
  tell(low_.has_value(), edges, "--low", "--from edges");
  tell(high_.has_value(), edges, "--high", "--from edges");
  tell(l2_, edges, "--l2", "--from edges");
  tell(has_threshold(), labels && !edges, "--threshold", "--from threshold");
  tell(invert_, labels, "--invert", picture);
  tell(connectivity_.has_value(), labels || splits, "--connectivity", "--split, or a picture");
  tell(boxes_.has_value(), ids, "--background", "boxes --from ids");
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

void settle_block(Settings& settings) {
  const Version& version = pipeline::version_of(settings);
  if (settings.block && !version.on_gpu()) {
    pass_over_block(version, *settings.block);
    settings.block.reset();
  }
  pipeline::validate(settings);
}

void pass_over_block(const Version& cpu_version, BlockShape block) {
  if (std::int64_t{block.width} * block.height > BlockRule{}.max_threads) {
    throw ArgumentError(fmt::format("--block: {} is not allowed; a block has at most {} threads",
                                    to_text(block), BlockRule{}.max_threads));
  }
  print_notice(
      fmt::format("--block has no effect on `{}`, which runs on the CPU", cpu_version.name));
}

void add_pixel_limit_option(Command& command, std::int64_t& max_pixels) {
  command.option(
      "--max-pixels", "N", fmt::format("Refuse a larger image [{}]", max_pixels),
      [&max_pixels](const auto& text) { max_pixels = parse_integer(text, 1, INT64_MAX); });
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
  add_pixel_limit_option(command, options.max_pixels);
}

}  // namespace kernelscope::cli
