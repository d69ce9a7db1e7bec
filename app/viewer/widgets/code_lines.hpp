// Scrolling lists of code, with a gutter and colours.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "app/viewer/widgets/widgets.hpp"

namespace kernelscope::viewer {

enum class Syntax : std::uint8_t { cuda, assembly };

struct CodeLine {
  std::string_view text = {};
  int number = 0;  // none if 0
  ImU32 highlight = 0;
};

struct CodeList {
  const char* name;  // its lines are "NAME 1" and so on, to scripts
  Syntax syntax;
  std::vector<CodeLine> lines = {};
  float margin = 0;  // left free before the gutter
  std::optional<std::size_t> scroll_to = {};
};

// Fills the area. `drawn` is called for each line in view, which is then last_item(), with its
// index and whether it was clicked.
void draw_code(const CodeList& code, const Row& area,
               const std::function<void(std::size_t, bool)>& drawn);

}  // namespace kernelscope::viewer
