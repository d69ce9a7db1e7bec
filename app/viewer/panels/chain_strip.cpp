// The chain as a strip of steps, each with its switch and its time, and their total.
#include <fmt/core.h>

#include <algorithm>

#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

constexpr float switch_width = 28;

float text_width(std::string_view title) {
  return std::max(width_of(title), width_of("99.9 ms", type::tiny)) + px(7);
}

float width_of_step(Operation operation) {
  return px(switch_width) + text_width(capitalised(name_of(operation)));
}

void draw_lines(const Row& row, std::string_view title, ImU32 title_color, std::string_view note,
                ImU32 note_color) {
  draw_text(row.from_left() - px(0, note.empty() ? 0 : 7), title, {title_color});
  draw_text(row.from_left() + px(0, 9), note, {note_color, type::tiny});
}

struct StepNote {
  std::string text = {};
  ImU32 color = color::faint;
  std::string explanation = {};
};

// The sum of the steps that do any work.
struct Total {
  double us = 0;
  bool known = true;
  bool fresh = true;
};

StepNote note_on(const Ui& ui, Operation operation, const std::vector<Operation>& working,
                 Total& total) {
  const std::vector<Operation> steps = running(ui.state.chain);
  const auto place = std::ranges::find(steps, operation);
  if (place == steps.end()) return {.explanation = std::string(describe(operation).summary)};
  if (std::ranges::count(working, operation) == 0) {
    if (place == steps.begin()) return {"no work", color::faint, "The picture is gray already"};
    const std::string_view next = name_of(*std::next(place));
    return {fmt::format("in {}", next), color::faint,
            fmt::format("The first kernel of {} does this too, so its time is there", next)};
  }
  const Reading reading = ui.step(operation);
  const std::string_view version = version_of(ui.state.chain, operation).name;
  total.fresh &= reading.fresh;
  if (!reading.timing || !reading.failure.empty()) {
    total.known = false;
    return reading.failure.empty() ? StepNote{"…"}
                                   : StepNote{"failed", color::bad, capitalised(reading.failure)};
  }
  total.us += reading.timing->median_us;
  return {time_text(reading.timing->median_us), reading.fresh ? color::accent : color::faint,
          fmt::format("By {}. A click shows its ladder.", version)};
}

void draw_step(State& state, Operation operation, const StepNote& note, const Row& chip) {
  const std::string title = capitalised(name_of(operation));
  const bool on = runs(state.chain, operation);
  const Row name{chip.min + px(switch_width, 0), chip.max};
  if (operation == state.operation() ||
      (ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(chip.min, chip.max))) {
    ImGui::GetWindowDrawList()->AddRectFilled(
        chip.min, chip.max, operation == state.operation() ? color::chosen : color::raised, px(5));
  }
  const std::vector<Operation> steps = running(state.chain);
  const bool is_needed =
      on && operation == steps.front() && (steps.size() == 1 || !state.chain.reads_ids());
  draw_switch(chip.from_left(px(6)), px(19), on, is_needed ? color::faint : color::accent);
  draw_lines(name, title, on ? color::text : color::muted, note.text, note.color);

  ImGui::SetCursorScreenPos(chip.min);
  if (invisible_button("Switch " + title, {px(switch_width), chip.max.y - chip.min.y}) &&
      !is_needed) {
    switch_step(state, operation, !on);
  }
  tooltip(is_needed ? "The chain starts here" : on ? "Switch it off" : "Switch it on");
  ImGui::SetCursorScreenPos(name.min);
  if (invisible_button("Step " + title, name.max - name.min)) choose_operation(state, operation);
  tooltip(note.explanation);
}

}  // namespace

float chain_strip_width() {
  float width = px(14) + text_width("Total");
  for (const Operation operation : pipeline::chain_order())
    width += width_of_step(operation) + px(2);
  return width;
}

void draw_chain_strip(const Ui& ui) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float bottom = corner.y + ImGui::GetContentRegionAvail().y;
  const std::vector<Operation> working = ui.state.image
                                             ? live::working_steps(ui.state.chain, *ui.state.image)
                                             : running(ui.state.chain);
  // All the notes first, as a click changes the chain.
  Total total;
  std::vector<StepNote> notes;
  for (const Operation operation : pipeline::chain_order())
    notes.push_back(note_on(ui, operation, working, total));

  float x = corner.x;
  for (std::size_t i = 0; i < notes.size(); ++i) {
    const Operation operation = pipeline::chain_order()[i];
    draw_step(ui.state, operation, notes[i],
              {{x, corner.y}, {x + width_of_step(operation), bottom}});
    x += width_of_step(operation) + px(2);
  }
  ImGui::GetWindowDrawList()->AddRectFilled({x + px(2), corner.y + px(4)},
                                            {x + px(2) + 1, bottom - px(4)}, color::line);
  ImGui::SetCursorScreenPos({x + px(14), corner.y});
  ImGui::Dummy({text_width("Total"), bottom - corner.y});
  draw_lines(last_item(), "Total", color::text, total.known ? time_text(total.us) : "…",
             total.known && total.fresh ? color::text : color::faint);
  tooltip(
      "The sum of the steps, each timed alone from a cold cache. Back to back on a GPU they take "
      "less.");
}

}  // namespace kernelscope::viewer
