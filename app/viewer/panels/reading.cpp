// How the open file is read: its channel, its contrast, its ids, and a mask's photo.
#include <algorithm>
#include <array>
#include <cmath>

#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

void draw_id_colors(io::ReadOptions& reading) {
  int choice = static_cast<int>(reading.ids);
  if (choice_field("Colour ids", {"Guess", "RGB", "Level"}, choice))
    reading.ids = static_cast<io::IdColors>(choice);
}

bool has_notice_of(const live::Image& image, std::string_view option) {
  return std::ranges::any_of(image.notices, [&](const std::string& notice) {
    return notice.find(option) != std::string::npos;
  });
}

// They appear only once a notice has named their option, and stay while they are in use.
void draw_planes(const live::Image& image, io::ReadOptions& reading) {
  int planes = static_cast<int>(reading.planes);
  if ((planes != 0 || has_notice_of(image, "--planes")) &&
      choice_field("Planes", {"Guess", "Frames", "Colour"}, planes)) {
    reading.planes = static_cast<io::Planes>(planes);
  }
}

void draw_numbered_channel(int count, bool is_photo, io::Channel& channel) {
  constexpr std::array<std::string_view, 7> labels{"All", "1", "2", "3", "4", "5", "6"};
  // A photo's channels are never frames, so it shows its first.
  const int first = is_photo ? 1 : 0;
  int number = std::max(number_of(channel), first);
  if (int place = number - first; count >= std::ssize(labels)) {
    if (!slider("Channel", number, first, count, number == 0 ? "all" : "%d")) return;
  } else {
    if (!choice_field("Channel", {labels.begin() + first, labels.begin() + count + 1}, place))
      return;
    number = place + first;
  }
  channel = number == 0 ? io::Channel::all : io::numbered_channel(number);
}

void draw_channel(const live::Image& image, io::Channel& channel) {
  const live::Image& picture = image.choice.is_taken ? image : image.backdrop();
  const bool is_named = picture.stack.channel_count > 1;
  const int count = is_named ? picture.stack.channel_count : picture.choice.channels;
  if (is_named || (!picture.is_mask() && (count == 2 || count > 4)))
    return draw_numbered_channel(count, is_named && picture.wanted.is_photo, channel);
  int place = channel > io::Channel::alpha ? number_of(channel) : static_cast<int>(channel);
  if ((place != 0 || has_notice_of(image, "--channel") ||
       picture.pixels->channels != Channels::gray) &&
      choice_field("Channel", {"All", "R", "G", "B", "A"}, place)) {
    channel = static_cast<io::Channel>(place);
  }
}

// Which stored values of a deep picture are black and white: on the screen, or in its 8 bits.
void draw_contrast(const live::Image& picture, Contrast& contrast) {
  const io::Spread spread = picture.spread.value_or(io::Spread{{0, 255}, {0, 255}});
  const auto& mapping = picture.picture.mapping;
  io::Range range = contrast.range.value_or(
      mapping ? io::Range{mapping->low, mapping->low + mapping->span} : spread.shown());
  const io::Range ends = spread.all.low < spread.all.high ? spread.all : spread.shown();
  const std::string format = slider_format(ends.high - ends.low, !spread.is_real);
  bool changed = false;
  for (const auto& [label, end] : {std::pair{"Black at", &range.low}, {"White at", &range.high}}) {
    changed |= slider(label, *end, ends.low, ends.high, format.c_str(), Scale::open);
    if (!ImGui::IsItemActive())
      tooltip(mapping ? "The steps work on 8 bits, which span these two values"
                      : "Contrast alone: the steps work on the stored values");
  }
  if (changed && range.low < range.high && std::isfinite(range.high - range.low))
    contrast.range = range;
  if (bool is_automatic = !contrast.range; toggle("Automatic", is_automatic)) {
    contrast.range = is_automatic ? std::nullopt : std::optional(range);
    contrast.maps_by_range = false;
  }
  bool maps = contrast.maps_by_range || contrast.maps_full_range;
  if (!maps || picture.wanted.is_photo) return;
  ImGui::SameLine(0, 0);
  if (toggle("8-bit levels", maps)) contrast = {contrast.range};
  tooltip(
      "This chain's levels were chosen on the picture mapped to 8 bits. Switch it off to work on "
      "the stored values.");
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
  if (state.image->is_mask()) draw_id_colors(reading);
  const live::Image& picture = state.image->backdrop();
  if (picture.spread || picture.picture.mapping) draw_contrast(picture, state.contrast);
  draw_planes(*state.image, reading);
  draw_channel(*state.image, reading.channel);
}

}  // namespace kernelscope::viewer
