#include "app/cli/arguments/options.hpp"

#include <fmt/format.h>

#include "app/cli/arguments/values.hpp"
#include "app/cli/console.hpp"

namespace kernelscope::cli {

namespace {

io::Range parse_range(const std::string& text) {
  const std::vector<std::string> ends = split_list(text);
  if (ends.size() != 2 || parse_number(ends[0]) >= parse_number(ends[1])) {
    refuse_value(text, "LO,HI with LO below HI, or full");
  }
  return {parse_number(ends[0]), parse_number(ends[1])};
}

}  // namespace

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

std::optional<BlockShape> settled_block(const Version& version, std::optional<BlockShape> block) {
  if (!block) return block;
  if (version.on_gpu()) {
    validate(version, *block);
    return block;
  }
  pass_over_block(version, *block);
  return std::nullopt;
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
  command.option("--range", "LO,HI|full",
                 "Map a picture to 8 bits first: the values that become 0 and 255",
                 [&options](const auto& text) {
                   if (text == io::full_range_name) options.to_bytes = io::ToBytes::by_full_range;
                   if (text != io::full_range_name) options.range = parse_range(text);
                 });
  if (with_ids) {
    command.option("--ids", "rgb|gray", "How a colour mask holds ids: R + 256 G + 65536 B, or gray",
                   [&options](const auto& text) {
                     options.ids = parse_choice<io::IdColors>(
                         text, {{"rgb", io::IdColors::rgb}, {"gray", io::IdColors::gray}});
                   });
  }
  command.option("--channel", "N|red|green|blue|alpha",
                 "Read this channel alone; numbers start at 1",
                 [&options](const auto& text) { options.channel = io::parse_channel(text); });
  command.option("--planes", "frames|color", "What the planes of a TIFF or an array are",
                 [&options](const auto& text) {
                   options.planes = parse_choice<io::Planes>(
                       text, {{"frames", io::Planes::frames}, {"color", io::Planes::color}});
                 });
  add_pixel_limit_option(command, options.max_pixels);
}

void add_users_options(Command& command, UsersChoices& choices) {
  command.option("--set", "NAME=VALUE", "A parameter of your own operation; give it once for each",
                 [&choices](const auto& text) { choices.assignments.push_back(text); });
  command.option("--with", "NAME=FILE", "A further input of your own operation; likewise",
                 [&choices](const auto& text) { choices.inputs.push_back(text); });
}

}  // namespace kernelscope::cli
