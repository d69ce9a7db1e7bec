// The chain as a strip of steps, each with its switch and its time, and their total.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "app/pipeline/fused_run.hpp"
#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

// The strip is too long for a narrow window at the usual size, and more so with a user's step.
struct StripScale {
  float switch_size;
  float switch_width;
  float gap;
  float longest_title;
  Type title;
};
constexpr StripScale usual_scale{19, 28, 7, 84, type::body};
constexpr StripScale narrow_scale{19, 26, 5, 84, type::body};
constexpr StripScale tight_scale{16, 23, 4, 62, type::small};

// A user's operation goes by its file's name.
std::string step_title(Operation operation) {
  return pipeline::is_users(operation) ? std::filesystem::path(name_of(operation)).stem().string()
                                       : capitalised(name_of(operation));
}

std::vector<Operation> operations_in(const Settings& chain) {
  std::vector<Operation> all(chain.steps.size());
  std::ranges::transform(chain.steps, all.begin(), &pipeline::Step::operation);
  return all;
}

float text_width(std::string_view title, const StripScale& scale) {
  return std::max(std::min(width_of(title, scale.title), px(scale.longest_title)),
                  width_of("99.9 ms", type::tiny)) +
         px(scale.gap);
}

float width_of_step(Operation operation, const StripScale& scale) {
  return px(scale.switch_width) + text_width(step_title(operation), scale);
}

// A user's chain is never fused.
float width_of_total(const Settings& chain, const StripScale& scale) {
  return users_step(chain) != nullptr ? text_width("Total", scale)
                                      : width_of("Fused 99.9 ms", type::tiny) + px(3);
}

float width_of_strip(const Settings& chain, const StripScale& scale) {
  float width = px(14) + width_of_total(chain, scale);
  for (const Operation operation : operations_in(chain))
    width += width_of_step(operation, scale) + px(2);
  return width;
}

void draw_lines(const Row& row, const StripScale& scale, std::string_view title, ImU32 title_color,
                std::string_view note, ImU32 note_color) {
  draw_text(row.from_left() - px(0, note.empty() ? 0 : 7), title,
            {title_color, scale.title, Align::left, px(scale.longest_title)});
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
  bool runs = true;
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
  if (!can_run(ui.state, version_of(ui.state.chain, operation))) {
    total.known = total.runs = false;
    return {"not run", color::warning, capitalised(ui.state.machine.gpu_problem)};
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

void draw_step(State& state, Operation operation, const StepNote& note, const Row& chip,
               const StripScale& scale) {
  const float switch_width = scale.switch_width;
  const std::string title = step_title(operation);
  const std::string id = capitalised(name_of(operation));
  const bool on = runs(state.chain, operation);
  const Row name{chip.min + px(switch_width, 0), chip.max};
  if (operation == state.operation() ||
      (ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(chip.min, chip.max))) {
    ImGui::GetWindowDrawList()->AddRectFilled(
        chip.min, chip.max, operation == state.operation() ? color::chosen : color::raised, px(5));
  }
  const std::vector<Operation> steps = running(state.chain);
  const bool is_needed = on && operation == steps.front() && !pipeline::is_users(operation) &&
                         (steps.size() == 1 || !state.chain.reads_ids());
  draw_switch(chip.from_left(px(switch_width - scale.switch_size - 3)), px(scale.switch_size), on,
              is_needed ? color::faint : color::accent);
  draw_lines(name, scale, title, on ? color::text : color::muted, note.text, note.color);

  ImGui::SetCursorScreenPos(chip.min);
  if (invisible_button("Switch " + id, {px(switch_width), chip.max.y - chip.min.y}) && !is_needed) {
    switch_step(state, operation, !on);
  }
  tooltip(is_needed ? "The chain starts here" : on ? "Switch it off" : "Switch it on");
  ImGui::SetCursorScreenPos(name.min);
  if (invisible_button("Step " + id, name.max - name.min)) choose_operation(state, operation);
  tooltip(note.explanation);
}

// Only for the chain on show, as a stale time beside a fresh sum would mislead.
std::string fused_text(const Ui& ui) {
  const live::Survey* survey = ui.survey();
  const bool is_known = survey != nullptr && survey->fused &&
                        survey->request.chain == ui.state.chain &&
                        survey->request.image == ui.state.image;
  return is_known ? time_text(survey->fused->median_us) : "…";
}

void draw_total(const Ui& ui, const Total& total, const Row& row, const StripScale& scale) {
  const std::string sum = total.known ? time_text(total.us) : total.runs ? "…" : "none";
  const ImU32 sum_color = total.known && total.fresh ? color::text : color::faint;
  const std::string about_sum = "The sum of the steps, each timed alone from a cold cache.";
  if (ui.state.chain.memory != Memory::device || !ui.state.machine.gpu || !ui.state.image ||
      users_step(ui.state.chain) != nullptr || !can_fuse(ui.state.chain, *ui.state.image->pixels)) {
    draw_lines(row, scale, "Total", color::text, sum, sum_color);
    return tooltip(about_sum);
  }
  const auto draw_line = [&](float y, const char* name, const std::string& time, ImU32 tint) {
    draw_text(row.from_left() + px(0, y), name, {color::muted, type::tiny});
    draw_text(row.from_right() + px(0, y), time, {tint, type::tiny, Align::right});
  };
  draw_line(-6, "Total", sum, sum_color);
  draw_line(9, "Fused", fused_text(ui), color::text);
  tooltip(about_sum +
          " Fused is the library's one call for them all, by the tuned versions: gray runs inside "
          "blur, and boxes need no labels.");
}

}  // namespace

float chain_strip_width(const Settings& chain) { return width_of_strip(chain, usual_scale); }

void draw_chain_strip(const Ui& ui) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float bottom = corner.y + ImGui::GetContentRegionAvail().y;
  const std::vector<Operation> working = ui.state.image
                                             ? live::working_steps(ui.state.chain, *ui.state.image)
                                             : running(ui.state.chain);
  const bool fits = chain_strip_width(ui.state.chain) <= ImGui::GetContentRegionAvail().x + 1;
  const bool has_users_step = users_step(ui.state.chain) != nullptr;
  const StripScale& scale = fits ? usual_scale : has_users_step ? tight_scale : narrow_scale;
  // All the notes first, as a click changes the chain.
  const std::vector<Operation> all = operations_in(ui.state.chain);
  Total total;
  std::vector<StepNote> notes;
  notes.reserve(all.size());
  for (const Operation operation : all) notes.push_back(note_on(ui, operation, working, total));

  float x = corner.x;
  for (std::size_t i = 0; i < notes.size(); ++i) {
    const Operation operation = all[i];
    draw_step(ui.state, operation, notes[i],
              {{x, corner.y}, {x + width_of_step(operation, scale), bottom}}, scale);
    x += width_of_step(operation, scale) + px(2);
  }
  ImGui::GetWindowDrawList()->AddRectFilled({x + px(2), corner.y + px(4)},
                                            {x + px(2) + 1, bottom - px(4)}, color::line);
  ImGui::SetCursorScreenPos({x + px(14), corner.y});
  invisible_button("Total", {width_of_total(ui.state.chain, scale), bottom - corner.y});
  draw_total(ui, total, last_item(), scale);
}

}  // namespace kernelscope::viewer
