// kernelscope generate: writes a test image.
#include <fmt/format.h>

#include <optional>

#include "app/cli/arguments/options.hpp"
#include "app/cli/arguments/values.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/jobs/outputs.hpp"
#include "app/io/output/write.hpp"
#include "app/io/read.hpp"
#include "app/scenes/patterns.hpp"

namespace kernelscope::cli {
namespace {

struct GenerateOptions {
  std::string pattern;
  std::string output;
  std::optional<Size> size;
  std::uint32_t seed = 0;
  std::int64_t max_pixels = io::default_max_pixels;
  bool mask = false;
};

int generate(const GenerateOptions& options) {
  const scenes::PatternInfo& info = scenes::find_pattern(options.pattern);
  const Size size = options.size.value_or(info.default_size);
  check_pixel_limit(size, options.max_pixels);
  if (options.output.empty()) throw ArgumentError("there is nowhere to write; add -o OUT");
  require_image_name(options.output);
  if (options.mask) {
    io::write_ids(options.output, scenes::generate_mask(info.pattern, size, options.seed).view());
  } else {
    io::write_picture(options.output,
                      scenes::generate_picture(info.pattern, size, options.seed).view());
  }
  return exit_success;
}

std::string describe_patterns() {
  std::string text;
  for (const scenes::PatternInfo& info : scenes::patterns) {
    text += fmt::format("{}{}: {}", text.empty() ? "" : "\n", info.name, info.summary);
  }
  return text;
}

}  // namespace

void add_generate(Program& program) {
  const auto options = std::make_shared<GenerateOptions>();
  GenerateOptions& given = *options;
  Command command =
      program.add({"generate",
                   "Write a test image",
                   {"ramps -o ramps.png", "noise --size 3840x2160 --seed 7 -o noise.ppm",
                    "shapes --mask -o ids.png"}},
                  [options] { return generate(*options); });
  command.required_argument("PATTERN", describe_patterns(), given.pattern);
  command.option("-o,--output", "OUT", "A .png, .pgm, .ppm, .tif or .npy file", given.output);
  command.option("--size", "WxH", "The image's size [the pattern's own]",
                 [&given](const auto& text) { given.size = parse_size(text); });
  command.option("--seed", "N", "The same seed gives the same pixels [0]",
                 [&given](const auto& text) { given.seed = parse_seed(text); });
  command.flag("--mask", "Write the pattern's ids instead of its picture", given.mask);
  add_pixel_limit_option(command, given.max_pixels);
}

}  // namespace kernelscope::cli
