#include "app/viewer/widgets/code_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace kernelscope::viewer {
namespace {

using Token = std::pair<std::string_view, ImU32>;

ImU32 color_of_word(std::string_view word) {
  constexpr auto keywords = std::to_array<std::string_view>(
      {"auto",     "bool",      "break",  "case",   "class",  "const",  "constexpr",
       "continue", "do",        "else",   "false",  "float",  "for",    "if",
       "int",      "namespace", "return", "static", "struct", "switch", "template",
       "true",     "unsigned",  "using",  "void",   "while"});
  constexpr auto built_ins =
      std::to_array<std::string_view>({"threadIdx", "blockIdx", "blockDim", "gridDim"});
  if (std::isdigit(static_cast<unsigned char>(word.front())) != 0) return color::warning;
  if (word.starts_with("__") || word.starts_with("atomic") ||
      std::ranges::count(built_ins, word) != 0) {
    return color::violet;
  }
  return word.front() == '#' || std::ranges::count(keywords, word) != 0 ? color::accent
                                                                        : color::text;
}

// Takes the next token off the line.
Token take_token(std::string_view& line) {
  const auto in_word = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '#' || c >= 0x80;
  };
  std::size_t length = 1;
  ImU32 tint = color::muted;
  if (line.starts_with("//")) {
    length = line.size();
    tint = IM_COL32(128, 168, 140, 255);
  } else if (line.front() == '"') {
    length = std::min(line.find('"', 1), line.size() - 1) + 1;
    tint = color::warning;
  } else if (in_word(line.front())) {
    length = std::ranges::find_if_not(line, in_word) - line.begin();
    tint = color_of_word(line.substr(0, length));
  }
  const std::string_view token = line.substr(0, length);
  line.remove_prefix(length);
  return {token, tint};
}

// By how PTX's and SASS's opcodes begin. Parameters and constants do not count.
bool touches_memory(std::string_view opcode) {
  constexpr auto starts = std::to_array<std::string_view>(
      {"ld.", "st.", "atom.", "red.", "cp.async", "LD", "ST", "ATOM", "RED.", "REDG"});
  constexpr auto exceptions =
      std::to_array<std::string_view>({"ld.param", "st.param", "ld.const", "LDC"});
  const auto begins = [&](std::string_view start) { return opcode.starts_with(start); };
  return std::ranges::any_of(starts, begins) && std::ranges::none_of(exceptions, begins);
}

std::vector<Token> tokens_of(std::string_view line, Syntax syntax) {
  if (syntax == Syntax::cuda) {
    std::vector<Token> tokens;
    while (!line.empty()) tokens.push_back(take_token(line));
    return tokens;
  }
  if (line.ends_with(':')) return {{line, color::faint}};
  const std::size_t start = line.starts_with('@') ? line.find(' ') + 1 : 0;
  const std::size_t end = std::min(line.find(' ', start), line.size());
  const std::string_view opcode = line.substr(start, end - start);
  return {{line.substr(0, start), color::warning},
          {opcode, touches_memory(opcode) ? color::violet : color::text},
          {line.substr(end), color::muted}};
}

void draw_code_line(const CodeLine& line, Syntax syntax, float gutter) {
  const Row row = last_item();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(row.min, row.max, line.highlight);
  if (line.number != 0) {
    draw_text(row.from_left(gutter - px(14)), std::to_string(line.number),
              {color::faint, type::code, Align::right});
  }
  ImFont* font = font_of(type::code);
  const float size = px(type::code.size);
  ImVec2 at = row.min + ImVec2(gutter, px(1));
  for (const auto& [token, tint] : tokens_of(line.text, syntax)) {
    list.AddText(font, size, at, tint, token.data(), token.data() + token.size());
    at.x += font->CalcTextSizeA(size, FLT_MAX, 0, token.data(), token.data() + token.size()).x;
  }
}

void draw_lines_in_view(const CodeList& code, const std::function<void(std::size_t, bool)>& drawn) {
  if (code.lines.empty()) return;
  const float height = px(18);
  const float gutter = code.margin + px(42);
  const CodeLine longest =
      std::ranges::max(code.lines, {}, [](const CodeLine& line) { return line.text.size(); });
  const float width =
      std::max(gutter + width_of(longest.text, type::code), ImGui::GetContentRegionAvail().x);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(code.lines.size()), height);
  while (clipper.Step()) {
    for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
      const bool clicked =
          invisible_button(fmt::format("{} {}", code.name, index + 1), {width, height});
      draw_code_line(code.lines[index], code.syntax, gutter);
      drawn(index, clicked);
    }
  }
  ImGui::PopStyleVar();
  if (!code.scroll_to) return;
  const float top = height * static_cast<float>(*code.scroll_to);
  const float room = ImGui::GetWindowHeight() - 2 * height;
  if (top < ImGui::GetScrollY() || top > ImGui::GetScrollY() + 0.7F * room)
    ImGui::SetScrollY(top - 0.3F * room);
}

}  // namespace

void draw_code(const CodeList& code, const Row& area,
               const std::function<void(std::size_t, bool)>& drawn) {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, color::well);
  ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, px(5));
  ImGui::PushStyleVar(ImGuiStyleVar_GrabMinSize, px(24));
  region(
      code.name, area.min, area.max, px(4, 8), [&] { draw_lines_in_view(code, drawn); },
      ImGuiWindowFlags_HorizontalScrollbar);
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor();
}

}  // namespace kernelscope::viewer
