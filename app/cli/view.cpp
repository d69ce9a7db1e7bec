// kernelscope view: opens the window.
#include <string>
#include <string_view>

#include "app/cli/arguments/chain_flags.hpp"
#include "app/cli/arguments/options.hpp"
#include "app/cli/arguments/values.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/jobs/outputs.hpp"
#include "app/viewer/startup.hpp"

namespace kernelscope::cli {
namespace {

struct ViewOptions {
  viewer::Startup startup{.pattern = scenes::Pattern::pebbles};
  std::optional<Operation> operation;
  ChainFlags chain;
  VersionOptions version;
  bool no_interop = false;
};

// Empty with no file, or with a bad one, about which the window says more.
std::optional<io::Content> guess_content(const viewer::Startup& startup) {
  const std::vector<io::Input> inputs = io::find_inputs(startup.inputs, startup.recursive);
  try {
    if (!inputs.empty()) return io::guess_content(inputs.front().path, startup.read);
  } catch (const FileError&) {
    // As above.
  }
  return std::nullopt;
}

// Empty leaves it to the window, which goes by the file and by the last run.
std::optional<Operation> operation_of(const ViewOptions& options, bool names_version) {
  if (options.operation) return options.operation;
  if (const auto implied = options.chain.implied_operation()) return implied;
  if (!names_version) return std::nullopt;
  return guess_content(options.startup) == io::Content::mask ? Operation::boxes : Operation::canny;
}

// The chain is that of the operation's command. Where that would refuse a picture, this one
// thresholds it at Otsu's level, since the window shows the result.
viewer::AskedChain chain_for(Operation operation, const ViewOptions& options) {
  const CommandSteps command = options.chain.steps_for(operation);
  viewer::AskedChain asked{operation, command.options, options.chain.base().preset};
  const std::optional<io::Content> content = guess_content(options.startup);
  asked.starts_at_otsu = content != io::Content::mask || !runs(command.chain, Operation::threshold);
  if (asked.options.source || asked.preset) return asked;
  const bool means_ids = asked.options.splits ||
                         options.startup.read.ids != io::IdColors::automatic ||
                         asked.options.given.contains("--background");
  if (command.chain.reads_ids() && !means_ids && content == io::Content::picture)
    asked.options.source = presentation_of(Operation::threshold).source;
  // Nor are a mask's ids thresholded, unless asked.
  if (!command.chain.reads_ids() && takes_ids(operation) && asked.options.given.empty() &&
      content == io::Content::mask)
    asked.options.source = ids_source;
  return asked;
}

void check_screenshot(const viewer::Startup& startup) {
  require_image_name(startup.screenshot);
  ProtectedFiles sources;
  for (const io::Input& input : io::find_inputs(startup.inputs, startup.recursive)) {
    sources.add(input.path);
  }
  sources.add(startup.photo);
  sources.check(startup.screenshot);
}

int view(const ViewOptions& options) {
  viewer::Startup startup = options.startup;
  startup.read = options.chain.reading(startup.read);
  startup.crop = options.chain.crop();
  startup.table = options.chain.table();
  const VersionOptions& version = options.version;
  const bool has_operation = !startup.kernel_file.empty();
  const bool has_kernel = user_kernel::names_a_file(version.kernel);
  if (has_operation && has_kernel) {
    throw ArgumentError(startup.kernel_file + " is a file already, so --kernel names its rung");
  }
  if (!has_operation && startup.choices.any()) {
    throw ArgumentError(std::string(startup.choices.inputs.empty() ? "--set" : "--with") +
                        " is for an operation of your own, given as --op FILE.cu");
  }
  const bool has_file = has_operation || has_kernel;
  const bool names_version = !has_file && (!version.kernel.empty() || version.block);
  if (const auto operation = operation_of(options, names_version)) {
    viewer::AskedChain& chain = startup.chain.emplace(chain_for(*operation, options));
    if (names_version) {
      chain.version = version.kernel;
      const Version& named =
          find_version(*operation, version.kernel.empty() ? "tuned" : version.kernel);
      chain.block = settled_block(named, version.block);
    }
  }
  if (has_file) {
    (has_kernel ? startup.kernel_file : startup.rung) = version.kernel;
    startup.rung_block = version.block;
  }
  startup.device = version.device.value_or(0);
  startup.allow_interop = !options.no_interop;
  if (startup.size) check_pixel_limit(*startup.size, startup.read.max_pixels);
  if (startup.serve && !startup.screenshot.empty())
    throw ArgumentError("--screenshot exits at once, so it leaves nothing for --serve to show");
  if (!startup.screenshot.empty()) check_screenshot(startup);
  return viewer::run(startup);
}

Size parse_window_size(std::string_view text) {
  constexpr int longest_side = 16384;  // of a framebuffer, in Mesa
  const Size size = parse_size(text);
  if (size.width > longest_side || size.height > longest_side)
    refuse_value(text, "WxH, with neither above " + std::to_string(longest_side));
  return size;
}

void add_window_options(Command& command, ViewOptions& options) {
  viewer::Startup& startup = options.startup;
  command.option("--op", "OP",
                 "The operation that ends the chain, or a .cu file of your own; see list [guessed "
                 "from the input]",
                 [&options](const auto& text) {
                   if (user_kernel::names_a_file(text)) {
                     options.startup.kernel_file = text;
                   } else {
                     options.operation = find_operation(text);
                   }
                 });
  add_users_options(command, startup.choices);
  command.option("--baseline", "OLD.json", "Mark the times of that run of bench on the ladder",
                 startup.baseline);
  command.option("--photo", "FILE",
                 "A photo to lay the mask over; for many masks, their photos' folder",
                 startup.photo);
  command.flag("--trace", "Open the trace", startup.traces);
  command.option("--pixel", "X,Y", "Open the trace on the warp that wrote this pixel",
                 [&startup](const auto& text) { startup.pixel = parse_pixel(text); });
  command.option("--screenshot", "FILE", "Save the window to this file and exit; needs no display",
                 startup.screenshot);
  command.option_with_optional_number(
      "--serve", "[PORT]", "Show the window in a browser; needs no display [any free port]",
      [&startup](const auto& text) { startup.serve = parse_int(text, 0, 65535); });
  command.option("--window", "WxH", "The window's size",
                 [&startup](const auto& text) { startup.window_size = parse_window_size(text); });
  command.flag("--no-interop", "Copy results through the host, as where interop fails",
               options.no_interop);
  command.section("WITHOUT INPUT");
  command.option(
      "--pattern", "NAME", "What to generate; see generate [pebbles]",
      [&startup](const auto& text) { startup.pattern = scenes::find_pattern(text).pattern; });
  command.option("--size", "WxH", "The pattern's size [its own]",
                 [&startup](const auto& text) { startup.size = parse_size(text); });
  command.option("--seed", "N", "The pattern's seed [0]",
                 [&startup](const auto& text) { startup.seed = parse_seed(text); });
}

}  // namespace

void add_view(Program& program) {
  const auto options = std::make_shared<ViewOptions>();
  Command command =
      program.add({"view",
                   "Open the window; `view` itself may be left out",
                   {"photo.jpg --op canny --low 30 --kernel naive", "mask.png --photo photo.jpg",
                    "clip.mp4 --op boxes --from edges", "photo.jpg --kernel my_sobel.cu",
                    "photo.jpg --op median.cu", "photo.jpg --serve",
                    "--pattern spiral --op canny --screenshot window.png"}},
                  [options] { return view(*options); });
  command.arguments("INPUT", "Images, a video or a folder [a generated scene]",
                    options->startup.inputs);
  add_window_options(command, *options);
  options->chain.add_to(command, operations());
  options->chain.add_table_options(command, true);
  options->version.add_to(command,
                          "A version, or a .cu file of your own [tuned, or cpu with no GPU]");
  add_read_options(command, options->startup.read, true);
  command.flag("-r,--recursive", "Read subfolders too", options->startup.recursive);
}

}  // namespace kernelscope::cli
