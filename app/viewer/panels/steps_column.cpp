// Every step's controls under its name, made from the operations' presentations. Nothing here
// depends on which step is chosen, so nothing moves when another is.
#include <fmt/core.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "app/base/text.hpp"
#include "app/recipes/users_choices.hpp"
#include "app/viewer/panels/panels.hpp"
#include "app/viewer/state/levels.hpp"

namespace kernelscope::viewer {
namespace {

using Type = Parameter::Type;

void draw_choice(const Control& control, double& value) {
  int chosen = static_cast<int>(control.word_for(value) - control.words.data());
  if (choice_field(control.label, control.word_labels, chosen)) value = control.words[chosen].value;
}

void draw_odd(const char* label, const Control& control, double& value) {
  std::vector<int> sizes;
  const Parameter::Word* zero = control.word_for(0);
  if (zero != nullptr) sizes.push_back(0);
  for (auto size = static_cast<int>(control.least); size <= control.most; size += 2)
    sizes.push_back(size);
  int size = static_cast<int>(value);
  if (slider_among(label, size, sizes, zero != nullptr ? control.label_of(*zero) : ""))
    value = size;
}

void draw_level(const Control& control, const LevelSpan& span, double shown, double& value) {
  const auto [low, high] = span.slider;
  // A word chooses the number of a level that cuts. Elsewhere it means that there is no number.
  const std::string format = is_word(value) && control.role != Control::Role::cuts
                                 ? std::string(control.word_for(value)->text)
                                 : slider_format(high - low, span.is_whole);
  if (!slider(std::string(control.label).c_str(), shown, low, high, format.c_str(), Scale::open))
    return;
  value =
      std::clamp(span.is_whole ? std::round(shown) : shown, span.allowed.low, span.allowed.high);
}

// `shown` is the number on show, which a word may have chosen.
void draw_number(const Control& control, double shown, double& value) {
  const std::string label(control.label);
  constexpr double widest_slider = 1e4;
  if (control.type == Type::odd) return draw_odd(label.c_str(), control, value);
  if (control.type == Type::real) {
    const Parameter::Word* word = control.word_for(value);
    // A slider rounds to its format, which so needs about a hundred steps.
    const double end = control.slider_end > 0 ? control.slider_end : control.most;
    const auto digits = std::max(1L, 2 - std::lround(std::log10(end - control.least)));
    const std::string format = word != nullptr ? fmt::format("%.0f ({})", control.label_of(*word))
                               : control.role == Control::Role::cuts && end > 100
                                   ? "%.0f"
                                   : fmt::format("%.{}f", digits);
    slider(label.c_str(), value, control.least, end, format.c_str());
  } else if (control.slider_end > 0) {
    const Parameter::Word* word = control.word_for(value);
    if (slider(label.c_str(), shown, control.least, control.slider_end,
               word != nullptr ? std::string(word->text).c_str() : "%.0f")) {
      value = std::round(shown);
    }
  } else if (control.most - control.least <= widest_slider) {
    int whole = static_cast<int>(shown);
    if (slider(label.c_str(), whole, static_cast<int>(control.least),
               static_cast<int>(control.most)))
      value = whole;
  } else if (value != no_number) {
    field_label(label);
    auto whole = static_cast<std::int64_t>(value);
    if (ImGui::InputScalar(("##" + label).c_str(), ImGuiDataType_S64, &whole))
      value = static_cast<double>(whole);
    name_last_item(label);
  } else {
    field_label(label);
    ImGui::Dummy({ImGui::CalcItemWidth(), ImGui::GetFrameHeight()});
  }
}

// With a button after it for each word, such as Otsu, that takes the number's place.
void draw_number_or_word(const Ui& ui, StepId id, const Control& control, double& value) {
  const double shown = number_on_show(ui, id, control);
  std::vector<const Parameter::Word*> words;
  float words_width = 0;
  const auto width_of_word = [&](const Parameter::Word& word) {
    return control.words.size() > 1 ? width_of(control.label_of(word)) + px(12) : px(46);
  };
  for (const Parameter::Word& word : control.words) {
    if (is_word(word.value)) words_width += width_of_word(*words.emplace_back(&word)) + px(4);
  }
  ImGui::PushItemWidth(words.empty() ? -FLT_MIN : -words_width);
  if (control.unit == Control::Unit::own) {
    draw_number(control, shown, value);
  } else {
    draw_level(control, span_of(ui.state, id, control), shown, value);
  }
  ImGui::PopItemWidth();
  for (const Parameter::Word* word : words) {
    if (!ImGui::IsItemActive()) tooltip(control.help);
    ImGui::SameLine(0, px(4));
    const std::string_view label = control.label_of(*word);
    if (button(label, label, {.on = value == word->value, .width = width_of_word(*word)}))
      value = value == word->value ? shown : word->value;
  }
}

bool is_toggle(const Control& control) {
  return control.type == Type::flag && control.words.empty();
}

void draw_control(const Ui& ui, const Settings& chain, StepId id, const Control& control) {
  const double before = chain[id].values[control.name];
  double value = before;
  // One that other values leave unread keeps its place, so that no control moves.
  ImGui::BeginDisabled(!is_read(chain, id, control));
  if (bool on = value != 0; is_toggle(control)) {
    if (toggle(control.label, on)) value = on ? 1 : 0;
  } else if (control.type == Type::flag || control.type == Type::choice) {
    draw_choice(control, value);
  } else {
    draw_number_or_word(ui, id, control, value);
  }
  ImGui::EndDisabled();
  if (!ImGui::IsItemActive()) tooltip(control.help);
  if (value != before && control.allows(value)) ui.state.chains.set_value(id, control, value);
}

// Label's Invert is there for edges. After a threshold, which has its own, it would only confuse.
bool is_offered(const Settings& chain, StepId id, const Control& control) {
  if (!may_be_read(chain, id, control)) return false;
  // These two are never read together, so they share a line.
  if (id.operation == Operation::threshold &&
      (control.name == "least_level" || control.name == "offset"))
    return chain[id].values.reads("least_level") == (control.name == "least_level");
  return id.operation != Operation::label || control.name != "invert" ||
         chain[id].values["invert"] != 0 || !runs(until(chain, id), Operation::threshold);
}

void draw_further_inputs(State& state, const Step& step) {
  for (const std::string& name : further_input_names(step)) {
    const auto given = step.with.find(name);
    const bool is_given = given != step.with.end();
    field_label(name);
    if (button(name, is_given ? file_name_of(given->second->path) : "Choose…",
               {.on = !is_given, .width = ImGui::GetContentRegionAvail().x})) {
      state.further_input = {step.id(), name};
      state.dialog = Dialog::open_input;
    }
    tooltip("An image or a .npy, for this further input of your operation");
  }
}

void draw_controls(const Ui& ui, const Settings& chain, StepId id) {
  draw_further_inputs(ui.state, chain[id]);
  bool has_room_beside = false;
  for (const Control& control : controls_of(id.operation)) {
    if (!is_offered(chain, id, control)) continue;
    const bool shares_line =
        has_room_beside && is_toggle(control) &&
        last_item().width() + width_of(control.label) + px(40) <= ImGui::GetContentRegionAvail().x;
    if (shares_line) ImGui::SameLine(0, 0);
    draw_control(ui, chain, id, control);
    has_room_beside = is_toggle(control) && !shares_line;
  }
  if (id.operation == Operation::color) {
    draw_text(next_row(px(16)).from_left(),
              id == ui.state.shown() ? "Click an object; Shift widens"
                                     : "Show this step to pick a colour",
              {color::muted, type::small});
  }
  // A step's other controls take about this much.
  const float spare = ImGui::GetWindowHeight() - px(95) * static_cast<float>(chain.steps.size());
  const float plot_height = std::round(std::clamp(spare / 4, px(24), px(84)));
  if (!presentation_of(id.operation).inspector.counted.empty()) draw_histogram(ui, id, plot_height);
  if (describe(id.operation).output == Kind::table)
    draw_table_options(ui, id.operation, plot_height);
}

void draw_name(State& state, StepId id) {
  const bool is_shown = id == state.shown();
  const bool is_clicked = invisible_button("Sliders of " + capitalised(step_name(id)),
                                           {ImGui::GetContentRegionAvail().x, px(17)});
  const Row row = last_item();
  const float used =
      draw_text(row.from_left(), step_title(id),
                {is_shown ? color::accent : color::text, type::caption, Align::left, row.width()});
  const float y = std::floor(row.from_left().y);
  ImGui::GetWindowDrawList()->AddRectFilled({row.min.x + used + px(8), y}, {row.max.x, y + 1},
                                            is_shown ? color::chosen : color::line);
  if (is_clicked) choose_step(state, id);
}

}  // namespace

double number_on_show(const Ui& ui, StepId step, const Control& control) {
  const double value = ui.state.chains[step].values[control.name];
  if (!is_word(value)) return value;
  // A step reports what it chose under the option's name.
  const std::string_view name = control.option.substr(2);
  for (const live::Snapshot* snapshot : {ui.results.snapshot.get(), ui.whole()}) {
    if (snapshot != nullptr && snapshot->figures.contains(step) &&
        snapshot->figures.at(step).contains(name))
      return snapshot->figures.at(step).at(name);
  }
  if (!is_word(control.initial)) return control.initial;
  return span_of(ui.state, step, control).slider.low;
}

void StepsColumn::draw(const Ui& ui) {
  const Settings chain = ui.state.chain();
  const StepId shown = ui.state.shown();
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, px(3));
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(ImGui::GetWindowHeight() < px(760) ? 3 : 6));
  draw_reading(ui);
  for (const StepId id : step_ids(chain)) {
    if (controls_of(id.operation).empty() && further_input_names(chain[id]).empty()) continue;
    const ImVec2 top = ImGui::GetCursorScreenPos();
    ImGui::PushID(step_name(id).c_str());
    draw_name(ui.state, id);
    if (transcript() != nullptr) transcript()->scope = capitalised(step_name(id));
    draw_controls(ui, chain, id);
    if (transcript() != nullptr) transcript()->scope.clear();
    ImGui::PopID();
    // Only a chain too long for the window scrolls, and no further than it takes to show the step.
    if (id == shown && revealed_ != shown)
      ImGui::ScrollToRect(ImGui::GetCurrentWindow(), {top, last_item().max},
                          ImGuiScrollFlags_KeepVisibleEdgeY);
  }
  revealed_ = shown;
  ImGui::PopStyleVar(2);
}

}  // namespace kernelscope::viewer
