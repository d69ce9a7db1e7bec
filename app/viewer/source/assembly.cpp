#include "app/viewer/source/assembly.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/base/text.hpp"
#include "app/viewer/widgets/code_lines.hpp"

namespace kernelscope::viewer {
namespace {

using assembly::Place;
using assembly::Routine;
using assembly::Statement;

const live::Disassembly* disassembly_on_show(const Ui& ui) {
  const live::Disassembly* newest = ui.results.disassembly.get();
  return newest != nullptr && newest->subject == assembly_on_show(ui.state) ? newest : nullptr;
}

std::optional<std::size_t> first_from(const Routine& routine, std::string_view file, int line) {
  const auto found = std::ranges::find_if(
      routine.statements, [&](const Statement& each) { return each.comes_from(file, line); });
  if (found == routine.statements.end()) return {};
  return found - routine.statements.begin();
}

std::string whereabouts(const Statement& statement) {
  std::string text;
  for (const Place* at = statement.place.get(); at != nullptr; at = at->inlined_at.get()) {
    text += fmt::format("{}{}, line {}", text.empty() ? "" : "\ninlined at ",
                        file_name_of(at->file), at->line);
  }
  return text;
}

bool can_show(const SourceFile& source, const Place& place) {
  return place.file == source.path || std::ranges::count(source.files, place.file) > 0;
}

void go_to(CodeChoice& choice, const Place& place) {
  choice.file = place.file;
  choice.line = place.line;
  choice.scroll_source = true;
}

// Its line in the file on show, and then at each click the next one inwards, in whatever file.
void choose_statement(CodeChoice& choice, const SourceFile& source, const Statement& statement) {
  std::vector<const Place*> places;  // from the outside in
  for (const Place* at = statement.place.get(); at != nullptr; at = at->inlined_at.get()) {
    const bool repeats = std::ranges::any_of(places, [&](const Place* inner) {
      return inner->line == at->line && inner->file == at->file;
    });
    if (can_show(source, *at) && !repeats) places.insert(places.begin(), at);
  }
  if (places.empty()) return;
  const auto find_line = [&](int line) {
    return std::ranges::find_if(
        places, [&](const Place* at) { return at->file == source.path && at->line == line; });
  };
  auto next = find_line(choice.line);
  next = next != places.end() ? next + 1 : find_line(statement.line_in(source.path));
  go_to(choice, next != places.end() ? **next : *places.front());
}

void draw_routine_menu(const Ui& ui, const SourceFile& source, const Routine& shown, float room) {
  const float width = std::min(button_width(shown.name) + px(24), room);
  const ImVec2 tip = ImGui::GetCursorScreenPos() + ImVec2(width - px(12), px(15));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const bool is_open = begin_menu("Routines", shown.name, {.width = width});
  list.AddTriangleFilled(tip, tip - px(4, 5), tip + px(4, -5), color::muted);
  if (!is_open) return;
  for (const Routine& routine : ui.results.disassembly->code.routines) {
    const std::string count = count_text(routine.instructions());
    if (ImGui::MenuItem(routine.name.c_str(), count.c_str(), &routine == &shown)) {
      ui.state.code.routine = routine.name;
      ui.state.code.scroll_assembly = true;
      const Place* start = routine.start();
      if (start != nullptr && can_show(source, *start)) go_to(ui.state.code, *start);
    }
    name_last_item("Routine " + routine.name);
  }
  ImGui::EndPopup();
}

void draw_routine_title(const Ui& ui, const SourceFile& source, const Routine& shown,
                        const Row& row) {
  const assembly::Assembly& code = ui.results.disassembly->code;
  float used = px(4);
  used += px(8) + draw_text(row.from_right(used), fmt::format("sm_{}", code.architecture),
                            {color::muted, type::small, Align::right});
  // In the colour of the counts in the source's margin.
  used +=
      px(8) + draw_text(row.from_right(used), count_text(shown.instructions()) + " instructions",
                        {color::accent, type::small, Align::right});
  ImGui::SetCursorScreenPos(row.min);
  if (code.routines.size() > 1) return draw_routine_menu(ui, source, shown, row.width() - used);
  draw_text(row.from_left(px(10)), shown.name,
            {color::text, type::body, Align::left, row.width() - used});
}

void draw_statements(const Ui& ui, const SourceFile& source, const Routine& routine,
                     const Row& area) {
  CodeChoice& choice = ui.state.code;
  CodeList code{"Instruction", Syntax::assembly};
  for (const Statement& statement : routine.statements) {
    code.lines.push_back({statement.text, statement.line_in(source.path),
                          statement.comes_from(source.path, choice.line) ? color::chosen : 0});
  }
  if (std::exchange(choice.scroll_assembly, false))
    code.scroll_to = first_from(routine, source.path, choice.line).value_or(0);
  draw_code(code, area, [&](std::size_t index, bool clicked) {
    if (clicked) choose_statement(choice, source, routine.statements[index]);
    tooltip(whereabouts(routine.statements[index]));
  });
}

}  // namespace

const Routine* routine_on_show(const Ui& ui) {
  const live::Disassembly* disassembly = disassembly_on_show(ui);
  if (disassembly == nullptr || disassembly->code.routines.empty()) return nullptr;
  const std::vector<Routine>& routines = disassembly->code.routines;
  const auto chosen = std::ranges::find(routines, ui.state.code.routine, &Routine::name);
  return chosen != routines.end() ? &*chosen : &routines.front();
}

void start_at_routine(const Ui& ui, const SourceFile& source) {
  const Routine* routine = routine_on_show(ui);
  const Place* start = routine != nullptr && ui.state.code.line == 0 ? routine->start() : nullptr;
  if (start != nullptr && start->file == source.path) go_to(ui.state.code, *start);
}

void choose_source_line(const Ui& ui, const SourceFile& source, int line) {
  CodeChoice& choice = ui.state.code;
  choice.line = line;
  const Routine* shown = routine_on_show(ui);
  if (shown == nullptr) return;
  const auto has_line = [&](const Routine& routine) {
    return first_from(routine, source.path, line).has_value();
  };
  const std::vector<Routine>& routines = ui.results.disassembly->code.routines;
  const auto other = std::ranges::find_if(routines, has_line);
  if (other == routines.end()) return;
  if (!has_line(*shown)) choice.routine = other->name;
  choice.scroll_assembly = true;
}

void draw_assembly(const Ui& ui, const SourceFile& source, const Row& area) {
  const live::Disassembly* disassembly = disassembly_on_show(ui);
  const Routine* routine = routine_on_show(ui);
  if (routine == nullptr) {
    draw_wrapped(area.min + px(8, 8),
                 disassembly != nullptr ? capitalised(disassembly->failure) : "Reading…",
                 {disassembly != nullptr ? color::warning : color::faint, type::small, Align::left,
                  area.width() - px(16)});
    return;
  }
  const Row title{area.min, {area.max.x, area.min.y + ImGui::GetFrameHeight()}};
  draw_routine_title(ui, source, *routine, title);
  draw_statements(ui, source, *routine, {{area.min.x, title.max.y + px(4)}, area.max});
}

}  // namespace kernelscope::viewer
