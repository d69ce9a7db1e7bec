#include "app/viewer/widgets/text.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <cctype>
#include <cfloat>
#include <cmath>
#include <cstdlib>

namespace kernelscope::viewer {
namespace {

float size_of(Type type) { return px(type.size); }

std::string shortened(std::string_view text, Type type, float width) {
  const char* end = text.data();
  font_of(type)->CalcTextSizeA(size_of(type), width - width_of("…", type), 0, text.data(),
                               text.data() + text.size(), &end);
  return std::string(text.data(), end) + "…";
}

}  // namespace

float width_of(std::string_view text, Type type) {
  if (text.empty()) return 0;
  return std::ceil(
      font_of(type)
          ->CalcTextSizeA(size_of(type), FLT_MAX, 0, text.data(), text.data() + text.size())
          .x);
}

std::string broken_at_spaces(std::string_view text, Type type, float width) {
  std::string broken(text);
  std::size_t line = 0;
  std::size_t space = 0;
  for (std::size_t end = 0; width > 0 && end <= text.size(); ++end) {
    if (end < text.size() && text[end] != ' ' && text[end] != '\n') continue;
    if (space > line && width_of(text.substr(line, end - line), type) >= width) {
      broken[space] = '\n';
      line = space + 1;
    }
    space = end;
    if (end < text.size() && text[end] == '\n') line = end + 1;
  }
  return broken;
}

float height_of(std::string_view text, Type type, float wrap_width) {
  if (text.empty()) return 0;
  const std::string lines = broken_at_spaces(text, type, wrap_width);
  return font_of(type)->CalcTextSizeA(size_of(type), FLT_MAX, wrap_width, lines.c_str()).y;
}

float draw_text(ImVec2 at, std::string_view text, const Ink& ink) {
  if (text.empty()) return 0;
  const bool too_long = ink.max_width > 0 && width_of(text, ink.type) > ink.max_width;
  const std::string shown = too_long ? shortened(text, ink.type, ink.max_width) : std::string(text);
  const float width = width_of(shown, ink.type);
  const ImVec2 corner{std::round(at.x - width * static_cast<float>(ink.align) / 2),
                      std::round(at.y - size_of(ink.type) / 2)};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddText(font_of(ink.type), size_of(ink.type), corner, ImGui::GetColorU32(ink.color),
               shown.data(), shown.data() + shown.size());
  if (Transcript* record = transcript()) {
    record->texts.emplace_back(text);
    if (too_long) record->clipped.emplace_back(text);
  }
  return width;
}

void draw_wrapped(ImVec2 corner, std::string_view text, const Ink& ink) {
  if (text.empty()) return;
  const std::string lines = broken_at_spaces(text, ink.type, ink.max_width);
  ImGui::GetWindowDrawList()->AddText(font_of(ink.type), size_of(ink.type), corner, ink.color,
                                      lines.c_str(), nullptr, ink.max_width);
  if (Transcript* record = transcript()) record->texts.emplace_back(text);
}

void paragraph(std::string_view text, ImU32 color, Type type, float width) {
  if (text.empty()) return;
  ImGui::PushFont(font_of(type), type.size);
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::PushTextWrapPos(width > 0 ? ImGui::GetCursorPosX() + width : 0);
  ImGui::TextUnformatted(
      broken_at_spaces(text, type, width > 0 ? width : ImGui::GetContentRegionAvail().x).c_str());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
  ImGui::PopFont();
  if (Transcript* record = transcript()) record->texts.emplace_back(text);
}

void tooltip(std::string_view text) {
  if (text.empty() || !ImGui::BeginItemTooltip()) return;
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
  paragraph(text, color::text, type::small, px(360));
  ImGui::PopStyleVar();
  ImGui::EndTooltip();
}

Transcript* transcript() { return static_cast<Transcript*>(ImGui::GetIO().UserData); }

void name_place(std::string_view name, ImVec2 min, ImVec2 max) {
  if (Transcript* record = transcript()) {
    const Transcript::Place place{min.x, min.y, max.x, max.y};
    record->controls[std::string(name)] = place;
    if (!record->scope.empty()) record->controls[fmt::format("{} {}", record->scope, name)] = place;
  }
}

void name_last_item(std::string_view name) {
  name_place(name, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  if (transcript() != nullptr && ImGui::IsItemFocused()) transcript()->focused = name;
}

std::string slider_format(double width, bool is_whole) {
  const long decimals = is_whole ? 0 : std::max(0L, 3 - std::lround(std::log10(width)));
  return decimals > 9 || width > 1e10 ? "%.4g" : fmt::format("%.{}f", decimals);
}

std::string number_text(double value) {
  if (std::isnan(value)) return "";
  if (value == std::floor(value) || std::abs(value) >= 1000) {
    return std::abs(value) < 1e10 ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
  }
  return fmt::format("{:#.4g}", value);
}

std::string number_that_fits(double value, const std::function<bool(std::string_view)>& fits) {
  std::string text = number_text(value);
  if (!std::isnormal(value)) return text;
  for (int digits = 3; !fits(text); --digits) {
    if (digits == 0) return "…";
    text = fmt::format("{:.{}g}", value, digits);
    // 1.2e5 is narrower than 1.2e+05.
    if (const std::size_t e = text.find('e'); e != std::string::npos)
      text = fmt::format("{}e{}", text.substr(0, e), std::stoi(text.substr(e + 1)));
  }
  return text;
}

std::string ratio_text(double ratio) {
  if (ratio < 0.095) return fmt::format("1/{:.0f}", 1 / ratio);
  if (ratio >= 9.95) return fmt::format("{:.0f}×", ratio);
  return fmt::format("{:.{}f}×", ratio, ratio < 0.95 ? 2 : 1);
}

std::string size_text(int width, int height) { return fmt::format("{} × {}", width, height); }

std::string with_home(const std::string& path) {
  const char* home = std::getenv("HOME");
  return home != nullptr && (path == "~" || path.starts_with("~/")) ? home + path.substr(1) : path;
}

}  // namespace kernelscope::viewer
