// The chosen version's source beside its timing, or the user's file with its errors.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/base/embedded.hpp"
#include "app/base/text.hpp"
#include "app/viewer/actions.hpp"
#include "app/viewer/panels/panels.hpp"
#include "app/viewer/source/assembly.hpp"
#include "app/viewer/source/trace.hpp"
#include "app/viewer/source/trace_choice.hpp"
#include "app/viewer/widgets/code_lines.hpp"

namespace kernelscope::viewer {
namespace {

using user_kernel::Diagnostic;

ImU32 color_of(const Diagnostic& diagnostic) {
  return diagnostic.is_error ? color::bad : color::warning;
}

// Returns the line to bring into view.
std::optional<int> draw_diagnostics(const Ui& ui, const SourceFile& source) {
  constexpr std::size_t most = 5;
  std::optional<int> wanted;
  for (const Diagnostic& diagnostic :
       source.diagnostics.first(std::min(most, source.diagnostics.size()))) {
    paragraph(diagnostic.line > 0 ? fmt::format("Line {}: {}", diagnostic.line, diagnostic.message)
                                  : diagnostic.message,
              color_of(diagnostic));
    if (ImGui::IsItemClicked()) wanted = diagnostic.line;
  }
  if (source.diagnostics.size() > most)
    paragraph(fmt::format("and {} more", source.diagnostics.size() - most));

  const int revision = ui.state.kernel.revision;
  int& seen = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("revision"));
  const auto error = std::ranges::find(source.diagnostics, true, &Diagnostic::is_error);
  if (error != source.diagnostics.end() && std::exchange(seen, revision) != revision)
    wanted = error->line;
  return wanted;
}

std::string file_menu_label(const SourceFile& source) {
  const auto place = std::ranges::find(source.files, source.path) - source.files.begin();
  return fmt::format("File {} of {}", place + 1, source.files.size());
}

void draw_file_menu(const Ui& ui, const SourceFile& source) {
  if (!begin_menu("Files", file_menu_label(source))) return;
  for (const std::string& file : source.files) {
    const std::string lines =
        fmt::format("{} lines", std::ranges::count(embedded_file(file), '\n'));
    if (ImGui::MenuItem(file.c_str(), lines.c_str(), file == source.path)) {
      ui.state.code.file = file;
      ui.state.code.line = 0;
    }
    name_last_item(file);
  }
  ImGui::EndPopup();
}

void draw_state(const Ui& ui, const SourceFile& source, ImVec2 right) {
  const State& state = ui.state;
  const bool is_running = source.built_in != nullptr
                              ? source.built_in == &state.version()
                              : ui.state.step().user_kernel && state.kernel.latest->kernel;
  std::string note =
      is_running && ui.timings() != nullptr ? time_text(ui.timings()->timing.median_us) : "";
  const bool needs_gpu =
      !state.machine.gpu && (source.built_in == nullptr || source.built_in->on_gpu());
  if (needs_gpu) note = "needs a GPU";
  if (state.kernel.compiling) note = "Compiling…";
  draw_text(right, note, {needs_gpu ? color::faint : color::accent, type::strong, Align::right});
}

void draw_source_title(const Ui& ui, const SourceFile& source) {
  const Row title = next_row(px(22));
  const ImVec2 below = ImGui::GetCursorScreenPos();
  draw_state(ui, source, title.from_right());
  // The time changes its width as it is measured, and the buttons must not move with it.
  float used = px(104) + button_width("PTX") + button_width("SASS");
  if (source.files.size() > 1) used += button_width(file_menu_label(source));
  ImGui::SetCursorScreenPos(title.min);
  ImGui::Dummy({title.width() - used, px(22)});
  tooltip(source.path);
  draw_text(title.from_left(), source.built_in != nullptr ? source.path : file_name_of(source.path),
            {color::text, type::strong, Align::left, title.width() - used - px(16)});

  ImGui::SetCursorScreenPos(title.from_right(used) - ImVec2(0, ImGui::GetFrameHeight() / 2));
  if (source.files.size() > 1) {
    draw_file_menu(ui, source);
    ImGui::SameLine(0, 0);
  }
  const auto shown = assembly_on_show(ui.state);
  action_button(ui, Do::ptx, "PTX", {shown && shown->language == assembly::Language::ptx, true});
  ImGui::SameLine(0, 0);
  action_button(ui, Do::sass, "SASS", {shown && shown->language == assembly::Language::sass, true});
  ImGui::SetCursorScreenPos(below);
}

// With a GPU, the Kernels panel has these figures and more.
void draw_build(const Ui& ui, const SourceFile& source) {
  if (ui.state.machine.gpu || source.built_in != nullptr) return;
  const SharedKernel rung = rung_on_show(ui.state);
  if (!rung) return;
  std::string text = fmt::format("It compiles for sm_{}, but does not run without a GPU.",
                                 user_kernel::architecture_without_gpu);
  for (const int place : user_kernel::kernels_of(rung->file->plan, rung->rung)) {
    const user_kernel::Entry& entry = rung->file->entries.at(place);
    text += fmt::format(" {}: {}.", entry.name, usage_text(entry));
  }
  paragraph(text);
}

CodeList lines_of(const SourceFile& source, int chosen_line) {
  CodeList code{"Line", Syntax::cuda};
  for (const std::string_view text : split_lines(source.text)) {
    const int number = static_cast<int>(code.lines.size()) + 1;
    const auto flagged = std::ranges::find(source.diagnostics, number, &Diagnostic::line);
    const ImU32 flag = flagged != source.diagnostics.end() ? faded(color_of(*flagged), 0.18F) : 0;
    code.lines.push_back({text, number, number == chosen_line ? color::chosen : flag});
  }
  return code;
}

// Null unless its lines are those of the file on show.
const trace::Trace* trace_of(const Ui& ui, const SourceFile& source) {
  const bool is_running = source.built_in != nullptr
                              ? source.built_in == &ui.state.version()
                              : ui.state.step().user_kernel == rung_on_show(ui.state);
  return is_running ? ui.trace() : nullptr;
}

// With instructions beside it, its margin counts each line's. Else it has the trace's figures.
void draw_file(const Ui& ui, const SourceFile& source, Row area, std::optional<int> wanted) {
  CodeChoice& choice = ui.state.code;
  const bool is_linked = assembly_on_show(ui.state).has_value();
  const assembly::Routine* routine = routine_on_show(ui);
  const std::vector<int> counts =
      routine != nullptr ? routine->instructions_by_line(source.path) : std::vector<int>();
  std::optional<TraceMargin> traced;
  if (const trace::Trace* trace = trace_of(ui, source)) traced.emplace(*trace, source.path);
  CodeList code = lines_of(source, is_linked || traced ? choice.line : 0);
  const trace::Line blamed = traced ? judged_kernel(ui)->verdict.line() : trace::Line{};
  for (CodeLine& line : code.lines) {
    if (line.highlight == 0 && blamed == trace::Line{source.path, line.number})
      line.highlight = faded(color::warning, 0.14F);
  }
  code.margin = is_linked ? px(34) : 0;
  if (is_linked) traced.reset();
  if (traced && traced->width() > 0) {
    code.margin = traced->width();
    traced->draw_titles({area.min + px(4, 0), {area.max.x, area.min.y + px(16)}});
    area.min.y += px(17);
  }
  if (std::exchange(choice.scroll_source, false)) wanted = choice.line;
  if (wanted > 0) code.scroll_to = *wanted - 1;

  ImGui::PushID(source.path.c_str());  // each file keeps its own scroll
  draw_code(code, area, [&](std::size_t index, bool clicked) {
    const int number = code.lines[index].number;
    if (clicked && is_linked) choose_source_line(ui, source, number);
    if (traced) traced->draw_line(number);
    if (index + 1 >= counts.size() || counts[number] == 0) return;
    draw_text(last_item().from_left(code.margin), count_text(counts[number]),
              {color::accent, type::tiny, Align::right});
    tooltip(fmt::format("{} of the instructions of {} are from this line and what it calls",
                        count_text(counts[number]), routine->name));
  });
  ImGui::PopID();
}

}  // namespace

void draw_source(const Ui& ui) {
  const SourceFile source = source_on_show(ui.state);
  if (source.path.empty()) return;
  draw_source_title(ui, source);
  draw_build(ui, source);
  const std::optional<int> wanted = draw_diagnostics(ui, source);
  if (trace_of(ui, source) != nullptr && ui.state.code.line == 0 && ui.state.code.file.empty())
    go_to_line(ui.state, judged_kernel(ui)->verdict.line());
  const ImVec2 min = ImGui::GetCursorScreenPos();
  const ImVec2 max = min + ImGui::GetContentRegionAvail();
  if (!assembly_on_show(ui.state)) return draw_file(ui, source, {min, max}, wanted);
  start_at_routine(ui, source);
  const float middle = std::round(min.x + 0.58F * (max.x - min.x));
  draw_file(ui, source, {min, {middle, max.y}}, wanted);
  draw_assembly(ui, source, {{middle + px(8), min.y}, max});
}

}  // namespace kernelscope::viewer
