// Drawing words and numbers. Text is never a format or an id, so any bytes are safe.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "app/base/words.hpp"
#include "app/viewer/widgets/theme.hpp"
#include "app/viewer/widgets/transcript.hpp"
#include "kernelscope/image.hpp"

namespace kernelscope::viewer {

enum class Align : std::uint8_t { left, centre, right };

struct Ink {
  ImU32 color = color::text;
  Type type = type::body;
  Align align = Align::left;
  float max_width = 0;  // beyond which it ends in an ellipsis, if set
};

float width_of(std::string_view text, Type type = type::body);

// With a line break in place of each space at which the text has to wrap. ImGui would also wrap
// after a point or a comma, which parts a number.
std::string broken_at_spaces(std::string_view text, Type type, float width);

float height_of(std::string_view text, Type type, float wrap_width);

// One line, outside the layout, centred on `at` vertically. Returns its width.
float draw_text(ImVec2 at, std::string_view text, const Ink& ink = {});

// Outside the layout too, from `corner` down, wrapped at the ink's width.
void draw_wrapped(ImVec2 corner, std::string_view text, const Ink& ink);

// An item of the layout, wrapped at `width` or else at the panel's edge.
void paragraph(std::string_view text, ImU32 color = color::muted, Type type = type::small,
               float width = 0);

// For the last item.
void tooltip(std::string_view text);

// Null unless a script is listening.
Transcript* transcript();
void name_place(std::string_view name, ImVec2 min, ImVec2 max);
void name_last_item(std::string_view name);

// For printf, with enough decimals for a few hundred steps across that width.
std::string slider_format(double width, bool is_whole);
// Whole numbers in full, and others to four digits. NaN is empty.
std::string number_text(double value);
// With fewer digits if need be. An ellipsis could hide an exponent, so a number is never cut.
std::string number_that_fits(double value, const std::function<bool(std::string_view)>& fits);
std::string ratio_text(double ratio);
std::string size_text(int width, int height);
// A leading ~ as the shell reads it.
std::string with_home(const std::string& path);

}  // namespace kernelscope::viewer
