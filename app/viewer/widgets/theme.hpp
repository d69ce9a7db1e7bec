// Colours, type and spacing.
#pragma once

#include <imgui.h>

#include <cstdint>

namespace kernelscope::viewer {

namespace color {
constexpr ImU32 surround = IM_COL32(14, 16, 20, 255);
constexpr ImU32 panel = IM_COL32(24, 27, 33, 255);
constexpr ImU32 well = IM_COL32(18, 20, 25, 255);
constexpr ImU32 raised = IM_COL32(36, 41, 50, 255);
constexpr ImU32 hovered = IM_COL32(48, 55, 67, 255);
constexpr ImU32 line = IM_COL32(42, 47, 57, 255);
constexpr ImU32 text = IM_COL32(226, 230, 236, 255);
constexpr ImU32 muted = IM_COL32(146, 156, 171, 255);
constexpr ImU32 faint = IM_COL32(96, 105, 120, 255);
constexpr ImU32 accent = IM_COL32(112, 178, 255, 255);
constexpr ImU32 chosen = IM_COL32(40, 62, 92, 255);
constexpr ImU32 good = IM_COL32(98, 214, 156, 255);
constexpr ImU32 warning = IM_COL32(244, 184, 96, 255);
constexpr ImU32 bad = IM_COL32(255, 112, 112, 255);
constexpr ImU32 violet = IM_COL32(190, 156, 255, 255);
}  // namespace color

constexpr ImU32 faded(ImU32 color, float opacity) {
  return (color & ~IM_COL32_A_MASK) | static_cast<ImU32>(255 * opacity) << IM_COL32_A_SHIFT;
}

inline ImVec4 as_vector(ImU32 color) { return ImGui::ColorConvertU32ToFloat4(color); }

enum class Face : std::uint8_t { text, strong, code };

struct Type {
  Face face;
  float size;
};

namespace type {
constexpr Type body{Face::text, 16};
constexpr Type small{Face::text, 14.5F};
constexpr Type tiny{Face::text, 13};
constexpr Type strong{Face::strong, 16};
constexpr Type caption{Face::strong, 13};
constexpr Type figure{Face::strong, 19};
constexpr Type headline{Face::strong, 34};
constexpr Type code{Face::code, 15.5F};
}  // namespace type

ImFont* font_of(Type type);

// A length that was designed at a scale of 1, in whole units of the window.
float px(float length);
inline ImVec2 px(float x, float y) { return {px(x), px(y)}; }

void load_fonts();
void apply_theme(float scale);

// Follows the desktop, but grows on a very large window and shrinks to fit a small one.
float scale_for(ImVec2 window, float desktop_scale);

}  // namespace kernelscope::viewer
