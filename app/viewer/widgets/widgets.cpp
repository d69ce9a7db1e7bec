#include "app/viewer/widgets/widgets.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

namespace kernelscope::viewer {
namespace {

constexpr float label_width = 84;

void fill(const Row& row, ImU32 color) {
  ImGui::GetWindowDrawList()->AddRectFilled(row.min, row.max, ImGui::GetColorU32(color),
                                            ImGui::GetStyle().FrameRounding);
}

// ImGui's slider does the dragging and the typing. Its track is tinted up to part().
template <class Number, class Part>
bool draw_slider(const char* label, ImGuiDataType type, Number& value, Number min, Number max,
                 const char* format, ImGuiSliderFlags flags, Part part) {
  field_label(label);
  ImGui::PushID(label);
  ImGui::PushStyleColor(ImGuiCol_SliderGrab, 0);
  ImGui::PushStyleColor(ImGuiCol_SliderGrabActive, 0);
  if (ImGui::GetCurrentWindow()->DC.ItemWidthStack.empty()) ImGui::SetNextItemWidth(-FLT_MIN);
  const bool changed = ImGui::SliderScalar("", type, &value, &min, &max, format, flags);
  ImGui::PopStyleColor(2);
  ImGui::PopID();
  name_last_item(label);
  if (max > min && !ImGui::TempInputIsActive(ImGui::GetItemID())) {
    const Row track = last_item();
    const float x = std::round(track.min.x + px(3) +
                               ImSaturate(static_cast<float>(part())) * (track.width() - px(6)));
    fill({track.min, {x + px(3), track.max.y}}, faded(color::accent, 0.2F));
    fill({{x - px(1), track.max.y - px(5)}, {x + px(2), track.max.y}}, color::accent);
    fill({{x - px(1), track.min.y}, {x + px(2), track.min.y + px(5)}}, color::accent);
  }
  return changed;
}

// Whether the next slider of that label takes typing, or would at a click.
bool takes_typing(const char* label) {
  ImGui::PushID(label);
  const ImGuiID id = ImGui::GetID("");
  ImGui::PopID();
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  return ImGui::TempInputIsActive(id) || (context.IO.KeyCtrl && context.ActiveId != id) ||
         (context.NavActivateId == id &&
          (context.NavActivateFlags & ImGuiActivateFlags_PreferInput) != 0);
}

}  // namespace

bool invisible_button(std::string_view name, ImVec2 size) {
  // Hashed, because ImGui gives "###" in an id a meaning.
  ImGui::PushID(static_cast<int>(std::hash<std::string_view>{}(name)));
  const bool clicked =
      ImGui::InvisibleButton("", {std::max(size.x, 1.0F), size.y}, ImGuiButtonFlags_EnableNav);
  ImGui::PopID();
  name_last_item(name);
  return clicked;
}

Row last_item() { return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}; }

Row next_row(float height) {
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, height});
  return last_item();
}

bool clickable_row(std::string_view name, float height, bool chosen) {
  const bool clicked = invisible_button(name, {ImGui::GetContentRegionAvail().x, height});
  if (chosen || ImGui::IsItemHovered()) fill(last_item(), chosen ? color::chosen : color::raised);
  return clicked;
}

void heading(std::string_view title, std::string_view note) {
  std::string capitals(title);
  for (char& letter : capitals) letter = static_cast<char>(std::toupper(letter));
  const Row row = next_row(px(18));
  const float used = draw_text(row.from_left(), capitals, {color::muted, type::caption});
  draw_text(row.from_right(), note,
            {color::faint, type::small, Align::right, row.width() - used - px(12)});
}

void divider() {
  const Row row = next_row(px(7));
  const float left = ImGui::GetWindowPos().x;
  const float y = std::floor(row.from_left().y);
  ImGui::GetWindowDrawList()->AddRectFilled({left, y}, {left + ImGui::GetWindowWidth(), y + 1},
                                            color::line);
}

float button_width(std::string_view label) { return width_of(label) + px(20); }

bool button(std::string_view name, std::string_view label, const ButtonLook& look) {
  const bool clicked = invisible_button(
      name, {look.width > 0 ? look.width : button_width(label), ImGui::GetFrameHeight()});
  const Row row = last_item();
  const bool hovered = ImGui::IsItemHovered();
  if (look.on) {
    fill(row, color::chosen);
  } else if (hovered || !look.quiet) {
    fill(row, hovered ? color::hovered : color::raised);
  }
  const bool bright = look.on || hovered || !look.quiet;
  draw_text(row.from_left(row.width() / 2), label,
            {bright ? color::text : color::muted, type::body, Align::centre, row.width() - px(2)});
  return clicked;
}

std::optional<int> segments(std::span<const std::string_view> labels, int chosen, float width) {
  if (width == 0) width = ImGui::GetContentRegionAvail().x;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  fill({corner, corner + ImVec2(width, ImGui::GetFrameHeight())}, color::well);
  // Each gets its label's width and an equal share of what is left.
  float spare = width;
  for (const std::string_view label : labels) spare -= width_of(label);
  std::optional<int> clicked;
  for (int i = 0; std::cmp_less(i, labels.size()); ++i) {
    if (i > 0) ImGui::SameLine(0, 0);
    const float share = std::floor(width_of(labels[i]) + spare / static_cast<float>(labels.size()));
    if (button(labels[i], labels[i], {.on = i == chosen, .quiet = true, .width = share}))
      clicked = i;
  }
  return clicked;
}

void field_label(std::string_view label) {
  ImGui::Dummy({px(label_width), ImGui::GetFrameHeight()});
  draw_text(last_item().from_left(), label,
            {color::muted, type::body, Align::left, px(label_width)});
  ImGui::SameLine(0, 0);
}

bool choice_field(std::string_view label, const std::vector<std::string_view>& choices,
                  int& chosen) {
  field_label(label);
  ImGui::PushID(label.data(), label.data() + label.size());
  const std::optional<int> clicked = segments(choices, chosen);
  ImGui::PopID();
  return clicked && std::exchange(chosen, *clicked) != *clicked;
}

bool slider(const char* label, double& value, double min, double max, const char* format,
            Scale scale) {
  const bool is_linear = scale != Scale::logarithmic;
  const bool changed =
      draw_slider(label, ImGuiDataType_Double, value, min, max, format,
                  is_linear ? 0 : ImGuiSliderFlags_Logarithmic, [&] {
                    return is_linear ? (value - min) / (max - min)
                                     : std::log(std::max(value, min) / min) / std::log(max / min);
                  });
  // A typed value may pass the slider's end, but not leave the numbers.
  if (changed && (scale != Scale::open || !std::isfinite(value)))
    value = value >= min ? std::min(value, std::max<double>(max, UINT32_MAX)) : min;
  return changed;
}

bool slider(const char* label, int& value, int min, int max, const char* format) {
  return draw_slider(label, ImGuiDataType_S32, value, min, max, format,
                     ImGuiSliderFlags_AlwaysClamp,
                     [&] { return static_cast<double>(value - min) / (max - min); });
}

// It is dragged by the values' places, and typed as a value, which goes to the nearest.
bool slider_among(const char* label, int& value, std::span<const int> values,
                  std::string_view zero) {
  const int last = static_cast<int>(values.size()) - 1;
  const auto place_of = [&](int wanted) {
    const auto distance = [wanted](int each) { return std::abs(each - wanted); };
    return static_cast<int>(std::ranges::min_element(values, {}, distance) - values.begin());
  };
  const bool is_typed = takes_typing(label);
  int number = is_typed ? value : place_of(value);
  const auto place = [&] { return is_typed ? place_of(number) : number; };
  const std::string shown = value == 0 ? std::string(zero)
                            : is_typed ? "%d"
                                       : std::to_string(value);
  ImGui::BeginDisabled(last == 0);
  const bool changed = draw_slider(
      label, ImGuiDataType_S32, number, 0, is_typed ? values.back() : last, shown.c_str(),
      ImGuiSliderFlags_AlwaysClamp, [&] { return last == 0 ? 0 : 1.0 * place() / last; });
  ImGui::EndDisabled();
  if (changed) value = values[place()];
  return changed;
}

bool text_field(const char* label, const char* hint, std::string& text) {
  field_label(label);
  ImGui::PushID(label);
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::InputTextWithHint("", hint, &text, ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopID();
  name_last_item(label);
  return ImGui::IsItemDeactivatedAfterEdit();
}

void draw_switch(ImVec2 left, float width, bool on, ImU32 on_color) {
  const float radius = std::round(width * 0.27F);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(left - ImVec2(0, radius), left + ImVec2(width, radius),
                     ImGui::GetColorU32(on ? on_color : color::hovered), radius);
  list.AddCircleFilled(left + ImVec2(on ? width - radius : radius, 0), 0.7F * radius,
                       ImGui::GetColorU32(on ? color::well : color::muted));
}

bool toggle(std::string_view label, bool& on) {
  const bool clicked = invisible_button(label, {px(40) + width_of(label), ImGui::GetFrameHeight()});
  if (clicked) on = !on;
  const Row row = last_item();
  draw_switch(row.from_left(), px(26), on);
  draw_text(row.from_left(px(33)), label,
            {on || ImGui::IsItemHovered() ? color::text : color::muted});
  return clicked;
}

void figures(std::initializer_list<Figure> all) {
  const float width = std::floor(ImGui::GetContentRegionAvail().x / static_cast<float>(all.size()));
  for (const Figure& figure : all) {
    if (&figure != all.begin()) ImGui::SameLine(0, 0);
    ImGui::Dummy({width, px(38)});
    const ImVec2 corner = ImGui::GetItemRectMin();
    draw_text(corner + px(0, 8), figure.caption, {color::muted, type::small, Align::left, width});
    const Type type =
        width_of(figure.value, type::figure) < width - px(6) ? type::figure : type::small;
    draw_text(corner + px(0, 27), figure.value, {color::text, type, Align::left, width});
    tooltip(figure.explanation);
  }
}

float draw_chip(ImVec2 at, std::string_view text, const Ink& ink, ImU32 fill) {
  const float pad = px(ink.type.size / 3);
  const float width = width_of(text, ink.type) + 2 * pad;
  const float half = px(ink.type.size * 0.62F);
  const ImVec2 left = ImFloor({at.x - width * static_cast<float>(ink.align) / 2, at.y});
  ImGui::GetWindowDrawList()->AddRectFilled(left - ImVec2(0, half), left + ImVec2(width, half),
                                            fill, px(3));
  draw_text(left + ImVec2(pad, 0), text, {ink.color, ink.type});
  return width;
}

void region(const char* name, ImVec2 min, ImVec2 max, ImVec2 padding,
            const std::function<void()>& contents, ImGuiWindowFlags flags) {
  if (max.x <= min.x || max.y <= min.y) return;
  ImGui::SetCursorScreenPos(min);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  const bool visible = ImGui::BeginChild(
      name, max - min, ImGuiChildFlags_AlwaysUseWindowPadding | ImGuiChildFlags_NavFlattened,
      flags);
  ImGui::PopStyleVar();
  if (visible) contents();
  if (flags == 0 && ImGui::GetScrollMaxY() > 0 && transcript() != nullptr) {
    transcript()->clipped.emplace_back(name);
  }
  ImGui::EndChild();
  name_place(std::string(name) + " panel", min, max);
}

bool begin_menu(const char* name, std::string_view label, const ButtonLook& look, float width) {
  if (button(name, label, look)) ImGui::OpenPopup(name);
  const Row item = last_item();
  if (2 * item.min.y < ImGui::GetIO().DisplaySize.y) {
    ImGui::SetNextWindowPos(item.max + px(0, 6), ImGuiCond_Always, {1, 0});
  } else {
    ImGui::SetNextWindowPos({item.max.x, item.min.y - px(6)}, ImGuiCond_Always, {1, 1});
  }
  if (width > 0) ImGui::SetNextWindowSize({width, 0});
  if (!ImGui::BeginPopup(name)) return false;
  if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  return true;
}

bool sheet(const char* title, ImVec2 size, const std::function<bool()>& contents) {
  if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos(ImFloor(window / 2), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(ImMin(size, window - px(32, 32)));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(20, 16));
  const bool visible = ImGui::BeginPopupModal(
      title, nullptr,
      ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  if (!visible) return true;
  ImGui::GetCurrentContext()->DimBgRatio = 1;  // fading in would need frames that nobody asked for

  const Row top = next_row(px(28));
  draw_text(top.from_left(), title, {color::text, type::figure});
  ImGui::SetCursorScreenPos({top.max.x - button_width("Close"), top.min.y});
  bool open = !button("Close", "Close", {.quiet = true}) && !ImGui::IsKeyPressed(ImGuiKey_Escape);
  ImGui::Dummy(px(0, 4));
  open = contents() && open;
  if (!open) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return open;
}

}  // namespace kernelscope::viewer
