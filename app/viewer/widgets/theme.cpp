#include "app/viewer/widgets/theme.hpp"

#include <implot.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "app/base/embedded.hpp"

namespace kernelscope::viewer {
namespace {

void set_colors(ImGuiStyle& style) {
  const auto set = [&](ImU32 value, std::initializer_list<ImGuiCol> uses) {
    for (const ImGuiCol use : uses) style.Colors[use] = as_vector(value);
  };
  set(color::text, {ImGuiCol_Text});
  set(color::faint,
      {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  set(color::panel, {ImGuiCol_WindowBg, ImGuiCol_TableHeaderBg});
  set(IM_COL32(30, 34, 42, 255), {ImGuiCol_PopupBg});
  set(color::raised, {ImGuiCol_FrameBg, ImGuiCol_Button});
  set(color::hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                       ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab, ImGuiCol_Border});
  set(color::chosen,
      {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
  set(color::line, {ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
  set(color::accent,
      {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark, ImGuiCol_NavCursor});
  set(0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_TableRowBg});
  set(faded(color::text, 0.025F), {ImGuiCol_TableRowBgAlt});
  set(faded(color::surround, 0.6F), {ImGuiCol_ModalWindowDimBg});
}

void style_plots() {
  ImPlotStyle& style = ImPlot::GetStyle();
  style.PlotPadding = {0, 0};
  style.PlotMinSize = {1, 1};
  style.LabelPadding = px(4, 3);
  style.PlotBorderSize = 0;
  style.MajorTickLen = style.MinorTickLen = {0, 0};
  style.LineWeight = 1.5F * px(100) / 100;
  style.Colors[ImPlotCol_FrameBg] = style.Colors[ImPlotCol_PlotBg] = {};
  style.Colors[ImPlotCol_AxisText] = as_vector(color::muted);
  style.Colors[ImPlotCol_AxisGrid] = as_vector(color::line);
}

}  // namespace

ImFont* font_of(Type type) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(type.face)]; }

float px(float length) { return std::round(length * ImGui::GetStyle().FontScaleDpi); }

void load_fonts() {
  for (const char* name : {"fonts/text", "fonts/strong", "fonts/code"}) {
    const std::string_view file = embedded_file(name);
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(file.data()),
                                               static_cast<int>(file.size()), 0, &config);
  }
}

void apply_theme(float scale) {
  ImGuiStyle style;
  style.WindowPadding = {12, 10};
  style.FramePadding = {9, 4};
  style.ItemSpacing = {6, 5};
  style.CellPadding = {4, 2};
  style.FrameRounding = 5;
  style.PopupRounding = style.WindowRounding = 8;
  style.GrabRounding = 2;
  style.GrabMinSize = 4;
  style.ScrollbarSize = 10;
  style.WindowBorderSize = 1;
  style.DisabledAlpha = 0.4F;
  style.ScaleAllSizes(scale);
  style.FontSizeBase = type::body.size;
  style.FontScaleDpi = scale;
  set_colors(style);
  ImGui::GetStyle() = style;
  style_plots();
}

float scale_for(ImVec2 window, float desktop_scale) {
  const float roomy = std::floor(4 * std::min(window.x / 1920, window.y / 1080)) / 4;
  const float fitting = std::floor(20 * std::min(window.x / 1280, window.y / 720)) / 20;
  return std::max(0.6F, std::min(std::max(desktop_scale, roomy), fitting));
}

}  // namespace kernelscope::viewer
