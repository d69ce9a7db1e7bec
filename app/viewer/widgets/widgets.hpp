// The controls that panels are made of. Each returns whether it was used.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/viewer/widgets/text.hpp"

namespace kernelscope::viewer {

// A line of the layout, to draw into freely.
struct Row {
  ImVec2 min;
  ImVec2 max;

  [[nodiscard]] float width() const { return max.x - min.x; }
  [[nodiscard]] ImVec2 from_left(float x = 0) const { return {min.x + x, (min.y + max.y) / 2}; }
  [[nodiscard]] ImVec2 from_right(float x = 0) const { return {max.x - x, (min.y + max.y) / 2}; }
};

Row next_row(float height);
Row last_item();
// Each says whether it was clicked; last_item() is its place.
bool invisible_button(std::string_view name, ImVec2 size);
bool clickable_row(std::string_view name, float height, bool chosen);

// `note` goes on the right.
void heading(std::string_view title, std::string_view note = {});
void divider();

struct ButtonLook {
  bool on = false;
  bool quiet = false;  // no background until hovered
  float width = 0;     // to fit the label, if 0
};

float button_width(std::string_view label);
// `name` identifies it, to ImGui and to scripts.
bool button(std::string_view name, std::string_view label, const ButtonLook& look = {});

// Buttons that share `width`, or the rest of the line. Returns the one clicked.
std::optional<int> segments(std::span<const std::string_view> labels, int chosen, float width = 0);

// These are a line each, with the label on the left. A slider takes a width that has been pushed.
void field_label(std::string_view label);
bool choice_field(std::string_view label, const std::vector<std::string_view>& choices,
                  int& chosen);
// On an open one, a value may be typed that lies past either end.
enum class Scale : std::uint8_t { linear, logarithmic, open };
bool slider(const char* label, double& value, double min, double max, const char* format,
            Scale scale = Scale::linear);
bool slider(const char* label, int& value, int min, int max, const char* format = "%d");
// Offers only `values`, which rise. `zero` names a value of 0.
bool slider_among(const char* label, int& value, std::span<const int> values,
                  std::string_view zero = "0");
// It counts as used once an edit has ended.
bool text_field(const char* label, const char* hint, std::string& text);

// Outside the layout, from the middle of its left end.
void draw_switch(ImVec2 left, float width, bool on, ImU32 on_color = color::accent);

// As wide as its label, so that several share a line.
bool toggle(std::string_view label, bool& on);

struct Figure {
  std::string_view caption;
  std::string value;
  std::string_view explanation = {};
};

// Side by side, each under its caption.
void figures(std::initializer_list<Figure> all);

// A rounded label outside the layout, centred on `at` vertically. Returns its width.
float draw_chip(ImVec2 at, std::string_view text, const Ink& ink, ImU32 fill);

// A panel with its own scrolling. One with no flags is meant to need none.
void region(const char* name, ImVec2 min, ImVec2 max, ImVec2 padding,
            const std::function<void()>& contents, ImGuiWindowFlags flags = 0);

// A button, and the menu that drops from it. Call ImGui::EndPopup() if it returns true.
bool begin_menu(const char* name, std::string_view label, const ButtonLook& look = {.quiet = true},
                float width = 0);

// A modal sheet that is shown for as long as it is called. False once it has been dismissed.
bool sheet(const char* title, ImVec2 size, const std::function<bool()>& contents);

}  // namespace kernelscope::viewer
