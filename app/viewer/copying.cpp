#include "app/viewer/copying.hpp"

#include <fmt/ranges.h>

#include "app/pipeline/live/saving.hpp"
#include "app/viewer/theme.hpp"

namespace kernelscope::viewer {
namespace {

std::string reading_options(const live::Origin& origin, bool mask) {
  const io::ReadOptions& reading = origin.reading;
  std::vector<std::string> options;
  if (origin.recursive) options.emplace_back("--recursive");
  if (mask && reading.ids != io::IdColors::automatic) {
    options.emplace_back(reading.ids == io::IdColors::rgb ? "--ids rgb" : "--ids gray");
  }
  if (reading.channel != io::Channel::all) {
    options.push_back(fmt::format("--channel {}",
                                  io::channel_names.at(static_cast<std::size_t>(reading.channel))));
  }
  if (reading.planes != io::Planes::automatic) {
    options.emplace_back(reading.planes == io::Planes::frames ? "--planes frames"
                                                              : "--planes color");
  }
  return fmt::format("{}", fmt::join(options, " "));
}

// The command that writes a generated image to a file. Empty for one that came from a file.
std::string generating_command(const live::Image& image) {
  const live::Origin& origin = image.wanted.origin;
  if (!origin.paths.empty()) return "";
  return fmt::format("kernelscope generate {0} --size {1}x{2} --seed {3}{4} -o {0}.png", image.name,
                     origin.size.width, origin.size.height, origin.seed,
                     image.is_mask() ? " --mask" : "");
}

std::string file_of(const live::Image& image) {
  return image.path.empty() ? image.name + ".png" : image.path;
}

// Up to the step on show.
pipeline::Preset shown_preset(const State& state) {
  pipeline::Preset preset = preset_of(state);
  preset.chain = state.settings();
  return preset;
}

bool measures_photo(const State& state, const live::Image& image) {
  return describe(state.operation()).has_sums && image.is_mask() && photo_fits(state, image);
}

// Unless told, the command would refuse this mask, or might count its regions.
bool must_say_ids(const Settings& settings, const live::Image& image) {
  const Description& last = describe(settings.last().operation());
  const bool may_be_black_and_white = image.mask.variety == io::IdVariety::black_and_white ||
                                      image.frames > 1 || image.path.empty();
  return image.is_mask() && last.output == Kind::table &&
         (image.mask.looks_like_picture ||
          (last.has_sums && !splits(settings) && may_be_black_and_white));
}

}  // namespace

void copy_command(const Ui& ui) {
  const live::Image& image = *ui.results.snapshot->request.image;
  const live::Origin& origin = image.wanted.origin;
  std::string text = generating_command(image);
  if (!text.empty()) text += " && ";
  const bool has_photo =
      measures_photo(ui.state, image) || (image.mask.is_turned && photo_fits(ui.state, image) &&
                                          describe(ui.state.operation()).output == Kind::table);
  text += as_command_line(
      shown_preset(ui.state),
      origin.paths.size() == 1 && !has_photo ? origin.paths.front() : file_of(image),
      reading_options(origin, image.is_mask()));
  if (must_say_ids(ui.state.settings(), image)) text += " --from ids";
  if (has_photo) text += " --photos " + pipeline::shell_word(ui.state.photo->path);
  ImGui::SetClipboardText(text.c_str());
  say(ui.state, {"Copied: " + text});
}

void copy_script(const Ui& ui, pipeline::ScriptLibrary library) {
  const live::Image& image = *ui.results.snapshot->request.image;
  const auto input = live::script_input(image, file_of(image), generating_command(image));
  std::optional<pipeline::ScriptInput> photo;
  if (measures_photo(ui.state, image))
    photo = live::script_input(*ui.state.photo, ui.state.photo->path);
  ImGui::SetClipboardText(as_script(shown_preset(ui.state), input, photo, library).c_str());
  say(ui.state, {"Copied a Python script that gives this result"});
}

}  // namespace kernelscope::viewer
