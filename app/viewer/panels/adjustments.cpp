// A control for each parameter that the chain reads up to the chosen step, made from the steps'
// descriptions, and how results lie over the picture.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/actions.hpp"
#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

using Type = Parameter::Type;

// One control. Short toggles that follow each other share a line.
struct Control {
  Operation step;
  const Parameter* parameter;
  const Parameter::Word* word;  // if this is the toggle for a word that replaces the number

  [[nodiscard]] bool is_toggle() const {
    return word != nullptr || (parameter->type == Type::flag && parameter->words.empty());
  }
  [[nodiscard]] std::string_view label() const {
    return word != nullptr ? word->label : parameter->label;
  }
};

// Those that other values leave unread keep their places, so that no control moves.
std::vector<Control> controls_of(const Settings& settings) {
  std::vector<Control> controls;
  for (const Operation step : running(settings)) {
    for (const Parameter& parameter : describe(step).parameters) {
      if (!may_be_read(settings, step, parameter)) continue;
      controls.push_back({step, &parameter, nullptr});
      if (const auto* word = parameter.word_for(no_number))
        controls.push_back({step, &parameter, word});
    }
  }
  return controls;
}

bool shares_line(const std::vector<Control>& controls, std::size_t index) {
  if (index == 0 || !controls[index].is_toggle() || !controls[index - 1].is_toggle()) return false;
  // Two fit the narrowest column if both are short.
  return width_of(controls[index].label()) + width_of(controls[index - 1].label()) < px(110);
}

std::optional<Operation> plotted_step(const std::vector<Control>& controls) {
  const auto cutting = std::ranges::find(controls, Parameter::Role::cuts,
                                         [](const Control& each) { return each.parameter->role; });
  return cutting != controls.end() ? std::optional(cutting->step) : std::nullopt;
}

// Short of room, the earliest step goes, its histogram first: a click on it brings them back.
// Returns the step whose histogram is left.
std::optional<Operation> keep_what_fits(std::vector<Control>& controls, Operation chosen,
                                        float height, float plot_height) {
  const auto spare = [&] {
    float lines = 0;
    for (std::size_t i = 0; i < controls.size(); ++i) lines += shares_line(controls, i) ? 0 : 1;
    return height - lines * ImGui::GetFrameHeightWithSpacing();
  };
  while (!controls.empty() && controls.front().step != chosen) {
    const Operation first = controls.front().step;
    const auto plotted = plotted_step(controls);
    if (spare() >= (plotted ? plot_height : 0)) break;
    if (plotted == first && spare() >= 0) return std::nullopt;
    std::erase_if(controls, [first](const Control& each) { return each.step == first; });
  }
  return plotted_step(controls);
}

void draw_choice(const Parameter& parameter, double& value) {
  std::vector<std::string_view> labels(parameter.words.size());
  std::ranges::transform(parameter.words, labels.begin(), &Parameter::Word::label);
  int chosen = static_cast<int>(parameter.word_for(value) - parameter.words.data());
  if (choice_field(parameter.label, labels, chosen)) value = parameter.words[chosen].value;
}

void draw_odd(const char* label, const Parameter& parameter, double& value) {
  std::vector<int> sizes;
  const Parameter::Word* zero = parameter.word_for(0);
  if (zero != nullptr) sizes.push_back(0);
  for (auto size = static_cast<int>(parameter.least); size <= parameter.most; size += 2)
    sizes.push_back(size);
  int size = static_cast<int>(value);
  if (slider_among(label, size, sizes, zero != nullptr ? zero->label : "")) value = size;
}

// `shown` is the number on show, which a word may have chosen.
void draw_number(const Parameter& parameter, double shown, double& value) {
  const std::string label(parameter.label);
  constexpr double widest_slider = 1e4;
  if (parameter.type == Type::odd) return draw_odd(label.c_str(), parameter, value);
  if (parameter.type == Type::real) {
    const Parameter::Word* word = parameter.word_for(value);
    // A slider rounds to its format, which so needs about a hundred steps.
    const double end = parameter.slider_end > 0 ? parameter.slider_end : parameter.most;
    const auto digits = std::max(1L, 2 - std::lround(std::log10(end - parameter.least)));
    const std::string format = word != nullptr ? fmt::format("%.0f ({})", word->label)
                               : parameter.role == Parameter::Role::cuts
                                   ? "%.0f"
                                   : fmt::format("%.{}f", digits);
    slider(label.c_str(), value, parameter.least, end, format.c_str());
  } else if (parameter.slider_end > 0) {
    const Parameter::Word* word = parameter.word_for(value);
    if (slider(label.c_str(), shown, parameter.least, parameter.slider_end,
               word != nullptr ? std::string(word->text).c_str() : "%.0f")) {
      value = std::round(shown);
    }
  } else if (parameter.most - parameter.least <= widest_slider) {
    int whole = static_cast<int>(shown);
    if (slider(label.c_str(), whole, static_cast<int>(parameter.least),
               static_cast<int>(parameter.most)))
      value = whole;
  } else if (value != no_number) {
    field_label(label);
    ImGui::SetNextItemWidth(-FLT_MIN);
    auto whole = static_cast<std::int64_t>(value);
    if (ImGui::InputScalar(("##" + label).c_str(), ImGuiDataType_S64, &whole))
      value = static_cast<double>(whole);
    name_last_item(label);
  } else {
    field_label(label);
    ImGui::NewLine();
  }
}

void draw_control(const Ui& ui, const Control& control, bool on_same_line) {
  const Parameter& parameter = *control.parameter;
  Settings& chain = ui.state.chain;
  const double shown = number_on_show(ui, control.step, parameter);
  const double before = chain[control.step].values[parameter.name];
  double value = before;
  const bool is_idle = !is_read(chain, control.step, parameter);
  ImGui::BeginDisabled(is_idle);
  if (control.is_toggle()) {
    on_same_line ? ImGui::SameLine(0, px(14)) : field_label("");
    bool on = value == (control.word != nullptr ? no_number : 1);
    if (toggle(control.label(), on)) {
      value = control.word == nullptr ? on : on ? no_number : shown;
    }
  } else if (parameter.type == Type::flag || parameter.type == Type::choice) {
    draw_choice(parameter, value);
  } else {
    draw_number(parameter, shown, value);
  }
  ImGui::EndDisabled();
  if (!ImGui::IsItemActive()) tooltip(parameter.help);
  if (value != before && parameter.allows(value)) set_value(chain, control.step, parameter, value);
}

void draw_id_colors(io::ReadOptions& reading) {
  int choice = static_cast<int>(reading.ids);
  if (choice_field("Colour ids", {"Guess", "RGB", "Level"}, choice))
    reading.ids = static_cast<io::IdColors>(choice);
}

// These appear only once a notice has named their option, and stay while they are in use.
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
  if ((channel != 0 || is_named("--channel")) &&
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

// How the file is read. What a notice has named is offered even when short of room.
void draw_reading(const Ui& ui, bool has_room) {
  State& state = ui.state;
  if (!state.image || state.image->path.empty()) return;
  io::ReadOptions& reading = state.wanted.origin.reading;
  if (has_room && state.chain.reads_ids()) {
    draw_id_colors(reading);
  } else if (has_room && (state.image->extent || reading.range)) {
    draw_range(*state.image, reading);
  }
  draw_reading_choices(*state.image, reading);
}

// Whether there are objects before the chain's last step.
bool may_remove_objects(const pipeline::Settings& chain) {
  const std::vector<Operation> steps = running(chain);
  return chain.reads_ids() || std::ranges::any_of(steps, [&](Operation step) {
           const Kind kind = kind_after(chain, step);
           return step != steps.back() && (kind == Kind::mask || kind == Kind::ids);
         });
}

}  // namespace

double number_on_show(const Ui& ui, Operation step, const Parameter& parameter) {
  const double value = ui.state.chain[step].values[parameter.name];
  if (value != no_number) return value;
  // A step reports what it chose under the option's name.
  const auto& snapshot = ui.results.snapshot;
  const std::string_view name = parameter.option.substr(2);
  return snapshot && snapshot->figures.contains(name) ? snapshot->figures.at(name)
                                                      : parameter.initial;
}

void draw_adjustments(const Ui& ui, bool roomy) {
  State& state = ui.state;
  const Settings settings = state.settings();
  const Operation chosen = state.operation();
  const Kind kind = kind_after(settings, chosen);
  const float line = ImGui::GetFrameHeightWithSpacing();
  if (roomy) heading("Adjust");
  draw_reading(ui, roomy || chosen == running(settings).front());

  const float plot = roomy ? px(88) : px(36);
  // In a column of its own, it leaves room for the overlay's options and the tabs.
  const bool has_overlay = roomy && kind != Kind::gray && kind != Kind::magnitude;
  float room = ImGui::GetContentRegionAvail().y - px(roomy ? 270 : 0) - px(has_overlay ? 130 : 0);
  if (kind == Kind::table) room -= plot + line * (describe(chosen).has_sums ? 3.0F : 2.0F);
  std::vector<Control> controls = controls_of(settings);
  const auto plotted = keep_what_fits(controls, chosen, room, plot);
  for (std::size_t i = 0; i < controls.size(); ++i) {
    const Operation step = controls[i].step;
    ImGui::PushID(static_cast<int>(step));
    draw_control(ui, controls[i], shares_line(controls, i));
    ImGui::PopID();
    if (step != plotted || (i + 1 < controls.size() && controls[i + 1].step == step)) continue;
    const bool takes_the_rest = !roomy && step == chosen;
    draw_histogram(ui, step,
                   takes_the_rest ? std::clamp(ImGui::GetContentRegionAvail().y, plot, px(150))
                                  : plot - px(5));
  }
  if (kind == Kind::table) draw_table_options(ui, plot - px(5));
  if (has_overlay) {
    divider();
    heading("Overlay");
    draw_overlay_options(ui);
  }
}

void draw_overlay_options(const Ui& ui) {
  State& state = ui.state;
  slider("Opacity", state.display.opacity, 0, 100, "%d%%");
  toggle("Over the picture", state.display.over_picture);
  const Kind kind = kind_after(state.chain, state.operation());
  if (kind == Kind::ids || kind == Kind::table) {
    ImGui::SameLine(0, px(14));
    toggle("Outline", state.display.outline);
  }
  if (may_remove_objects(state.chain)) toggle("Dim what was removed", state.display.removed);
  if (!state.chain.reads_ids()) return;
  const std::string name = state.photo_path.substr(state.photo_path.rfind('/') + 1);
  field_label("Photo");
  if (button("Photo", state.photo ? name : "Choose…",
             {.width = ImGui::GetContentRegionAvail().x})) {
    state.dialog = Dialog::open_photo;
  }
}

}  // namespace kernelscope::viewer
