// How the open file is read: its channel, its range, its ids, and a mask's photo.
#include <algorithm>

#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

void draw_id_colors(io::ReadOptions& reading) {
  int choice = static_cast<int>(reading.ids);
  if (choice_field("Colour ids", {"Guess", "RGB", "Level"}, choice))
    reading.ids = static_cast<io::IdColors>(choice);
}

// The planes appear only once a notice has named their option, and stay while they are in use.
void draw_reading_choices(const live::Image& image, io::ReadOptions& reading) {
  const auto is_named = [&](std::string_view option) {
    return std::ranges::any_of(image.notices, [&](const std::string& notice) {
      return notice.find(option) != std::string::npos;
    });
  };
  int planes = static_cast<int>(reading.planes);
  if ((planes != 0 || is_named("--planes")) &&
      choice_field("Planes", {"Guess", "Frames", "Colour"}, planes)) {
    reading.planes = static_cast<io::Planes>(planes);
  }
  int channel = static_cast<int>(reading.channel);
  if ((channel != 0 || is_named("--channel") || image.pixels->channels != Channels::gray) &&
      choice_field("Channel", {"All", "R", "G", "B", "A"}, channel)) {
    reading.channel = static_cast<io::Channel>(channel);
  }
}

// Which stored values of a deep picture become black and white.
void draw_range(const live::Image& image, io::ReadOptions& reading) {
  const io::LevelMapping mapping = image.mapping.value_or(io::LevelMapping{});
  const io::Range extent = image.extent.value_or(io::Range{});
  io::Range range = reading.range.value_or(io::Range{mapping.low, mapping.low + mapping.span});
  const char* format = extent.high - extent.low < 100 ? "%.3f" : "%.0f";
  bool changed = slider("Black at", range.low, extent.low, extent.high, format);
  changed |= slider("White at", range.high, extent.low, extent.high, format);
  if (changed && range.low < range.high) reading.range = range;
  field_label("");
  bool is_automatic = !reading.range;
  if (toggle("Automatic range", is_automatic))
    reading.range = is_automatic ? std::nullopt : std::optional(range);
}

void draw_photo(State& state) {
  const auto& photo = state.image->photo_file;
  field_label("Photo");
  if (button("Photo", photo ? photo->name : "Choose…", {.width = ImGui::GetContentRegionAvail().x}))
    state.dialog = Dialog::open_photo;
  tooltip("Measure reads its intensities. For a folder of masks, choose any of their photos.");
}

}  // namespace

void draw_reading(const Ui& ui) {
  State& state = ui.state;
  if (!state.image) return;
  if (state.image->is_mask()) draw_photo(state);
  if (state.image->path.empty()) return;
  io::ReadOptions& reading = state.wanted.origin.reading;
  if (state.image->is_mask()) {
    draw_id_colors(reading);
  } else if (state.image->extent || reading.range) {
    draw_range(*state.image, reading);
  }
  draw_reading_choices(*state.image, reading);
}

}  // namespace kernelscope::viewer
