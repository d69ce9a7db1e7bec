#include "app/viewer/copying.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "app/batch/names.hpp"
#include "app/live/saving.hpp"
#include "app/viewer/widgets/theme.hpp"

namespace kernelscope::viewer {
namespace {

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
Preset shown_preset(const State& state, const live::Image& image) {
  Preset preset = preset_of(state);
  Settings built_in = state.settings();
  for (Step& step : built_in.steps) step.forget_choice();
  // It may be a later step, or a user's file, that needs the 8 bits.
  const bool maps_unasked = image.picture.mapping && !preset.reading.range &&
                            preset.reading.to_bytes == io::ToBytes::never;
  if (maps_unasked && !needs_8_bits(built_in))
    preset.reading.range = image.picture.mapping->as_range();
  if (image.frames == 1 && !image.spread) preset.reading.to_bytes = io::ToBytes::never;
  if (!image.choice.is_taken && !describe(state.operation()).has_sums)
    preset.reading.channel = io::Channel::all;
  preset.chain = state.settings();
  return preset;
}

bool measures_photo(const State& state, const live::Image& image) {
  return describe(state.operation()).has_sums && image.photo_file;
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
      measures_photo(ui.state, image) || (image.mask.is_turned && image.photo_file &&
                                          describe(ui.state.operation()).output == Kind::table);
  const bool is_whole_input = origin.paths.size() == 1;
  text += as_command_line(
      shown_preset(ui.state, image), is_whole_input ? origin.paths.front() : file_of(image),
      {must_say_ids(ui.state.settings(), image),
       image.picture.scale && ui.results.snapshot->output()->sample == Sample::u16});
  if (origin.recursive) text += " --recursive";
  if (has_photo) {
    const std::filesystem::path photo = image.photo_file->path;
    const bool is_paired = is_whole_input && image.sequence && image.sequence->inputs().size() > 1;
    const bool names_folder = is_folder(origin.photo);
    text +=
        " --photos " +
        shell_word(!is_paired     ? photo.string()
                   : names_folder ? origin.photo
                                  : std::filesystem::absolute(origin.photo).parent_path().string());
  }
  ImGui::SetClipboardText(text.c_str());
  say(ui.state, {"Copied: " + text});
}

void copy_script(const Ui& ui, ScriptLibrary library) {
  const live::Image& image = *ui.results.snapshot->request.image;
  const auto input = live::script_input(image, file_of(image), generating_command(image));
  std::optional<ScriptInput> photo;
  if (measures_photo(ui.state, image))
    photo = live::script_input(*image.photo_file, image.photo_file->path);
  Preset preset = shown_preset(ui.state, image);
  if (!preset.table.pixel_size) preset.table.pixel_size = image.pixel_size;
  ImGui::SetClipboardText(as_script(preset, input, photo, library).c_str());
  say(ui.state, {"Copied a Python script that gives this result"});
}

}  // namespace kernelscope::viewer
