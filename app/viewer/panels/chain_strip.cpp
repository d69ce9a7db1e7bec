// The chain as a strip of steps, each with its switch and its time, and their total. Between the
// steps are the places where another can be added, or a dragged one dropped.
#include <fmt/core.h>
#include <imgui_internal.h>

#include <algorithm>
#include <filesystem>

#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {

struct StepNote {
  StepId id;
  std::string text = {};
  ImU32 color = color::faint;
  std::string explanation = {};
  bool runs = true;
};

namespace {

constexpr float switch_width = 27;
constexpr float cross_width = 16;
constexpr float gap_width = 18;
constexpr float longest_title = 110;

float width_of_step(StepId id) {
  return px(switch_width + cross_width) +
         std::clamp(width_of(step_title(id)), width_of("99.9 ms", type::tiny), px(longest_title));
}

void draw_lines(const Row& row, std::string_view title, ImU32 title_color, std::string_view note,
                ImU32 note_color) {
  draw_text(row.from_left() - px(0, 7), title,
            {title_color, type::body, Align::left, px(longest_title)});
  draw_text(row.from_left() + px(0, 9), note, {note_color, type::tiny});
}

// The sum of the steps that do any work.
struct Total {
  double us = 0;
  bool known = true;
  bool fresh = true;
  bool runs = true;
};

StepNote note_on_idle(const State& state, StepId id) {
  const Chains& chains = state.chains;
  if (chains.strip().off.contains(id))
    return {id, "off", color::faint, std::string(presentation_of(id.operation).purpose), false};
  const Kind arriving = chains.arriving_at(chains.strip().place_of(id));
  return {id, "idle", color::warning,
          fits(arriving, id.operation)
              ? "Your own operation before it does not run"
              : fmt::format("It reads {}, and gets {} here",
                            detail::chain::in_words(describe(id.operation).inputs.front()),
                            detail::chain::in_words(arriving)),
          false};
}

StepNote note_on(const Ui& ui, const Settings& chain, StepId id, Total& total) {
  if (!runs(chain, id)) return note_on_idle(ui.state, id);
  const std::vector<StepId> working =
      ui.state.image ? working_steps(chain, *ui.state.image->pixels) : step_ids(chain);
  if (std::ranges::count(working, id) == 0) {
    if (chain.place_of(id) == 0)
      return {id, "no work", color::faint, "The picture is gray already"};
    const std::string_view next = name_of(chain.steps.at(chain.place_of(id) + 1).operation());
    return {id, fmt::format("in {}", next), color::faint,
            fmt::format("The first kernel of {} does this too, so its time is there", next)};
  }
  const Version& version = version_of(chain[id], chain.memory);
  if (!can_run(ui.state, version)) {
    total.known = total.runs = false;
    return {id, "not run", color::warning, capitalised(ui.state.machine.gpu_problem)};
  }
  const Reading reading = ui.step(id);
  total.fresh &= reading.fresh;
  if (!reading.timing || !reading.failure.empty()) {
    total.known = false;
    return reading.failure.empty()
               ? StepNote{id, "…"}
               : StepNote{id, "failed", color::bad, capitalised(reading.failure)};
  }
  total.us += reading.timing->median_us;
  return {id, time_text(reading.timing->median_us), reading.fresh ? color::accent : color::faint,
          fmt::format("By {}. A click shows its ladder, and a drag moves it.", version.name)};
}

bool button_at(const std::string& name, ImVec2 min, ImVec2 max) {
  ImGui::SetCursorScreenPos(min);
  return invisible_button(name, max - min);
}

// Returns whether it is being dragged.
bool draw_step(State& state, const StepNote& note, const Row& chip) {
  const StepId id = note.id;
  const std::string name = capitalised(step_name(id));
  const bool is_focus = id == state.focus();
  const bool is_hovered = ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
                          ImGui::IsMouseHoveringRect(chip.min, chip.max);
  if (is_focus || is_hovered)
    ImGui::GetWindowDrawList()->AddRectFilled(chip.min, chip.max,
                                              is_focus ? color::chosen : color::raised, px(5));
  const bool is_on = !state.chains.strip().off.contains(id);
  const bool is_needed = !state.chains.can_do_without(id);
  const Row words{chip.min + px(switch_width, 0), chip.max - px(cross_width, 0)};
  draw_switch(chip.from_left(px(5)), px(19), is_on,
              is_needed || !note.runs ? color::faint : color::accent);
  draw_lines(words, step_title(id), note.runs ? color::text : color::muted, note.text, note.color);

  if (button_at("Switch " + name, chip.min, {words.min.x, chip.max.y})) switch_step(state, id);
  tooltip(is_needed ? "The chain starts here" : is_on ? "Switch it off   E" : "Switch it on   E");
  const bool is_clicked = button_at("Step " + name, words.min, words.max);
  if (is_clicked && ImGui::GetMouseDragDelta() == ImVec2()) choose_step(state, id);
  const bool is_dragged = ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left);
  if (!is_dragged) tooltip(note.explanation);
  if (is_needed) return is_dragged;
  if (button_at("Remove " + name, {words.max.x, chip.min.y}, chip.max)) remove_step(state, id);
  tooltip("Remove it   Delete");
  if (is_focus || is_hovered) {
    draw_text(last_item().from_left(px(cross_width / 2)), "×",
              {ImGui::IsItemHovered() ? color::text : color::muted, type::body, Align::centre});
  }
  return is_dragged;
}

void draw_gap(State& state, std::size_t place, const Row& gap) {
  if (state.chains.offers_at(place).empty()) return;
  const std::vector<StepId>& order = state.chains.strip().order;
  const std::string name =
      place == 0 ? "Add first" : "Add after " + capitalised(step_name(order[place - 1]));
  if (button_at(name, gap.min, gap.max)) {
    state.dialog = Dialog::add_step;
    state.adding_at = place;
  }
  tooltip("Add a step here   N");
  const bool is_lit =
      ImGui::IsItemHovered() || (state.dialog == Dialog::add_step && state.adding_at == place);
  if (is_lit)
    ImGui::GetWindowDrawList()->AddRectFilled(gap.min + px(1, 8), gap.max - px(1, 8),
                                              color::hovered, px(4));
  draw_text(gap.from_left(gap.width() / 2), "+",
            {is_lit ? color::text : color::muted, type::body, Align::centre});
}

// Only for the chain on show, as a stale time beside a fresh sum would mislead.
std::string fused_text(const Ui& ui, const Settings& chain) {
  const live::Survey* survey = ui.survey();
  const bool is_known = survey != nullptr && survey->fused && survey->request.chain == chain &&
                        survey->request.image == ui.state.image;
  return is_known ? time_text(survey->fused->median_us) : "…";
}

void draw_total(const Ui& ui, const Settings& chain, const Total& total, const Row& row) {
  const std::string sum = total.known ? time_text(total.us) : total.runs ? "…" : "none";
  const ImU32 sum_color = total.known && total.fresh ? color::text : color::faint;
  const std::string about_sum = "The sum of the steps, each timed alone from a cold cache.";
  if (chain.memory != Memory::device || !ui.state.machine.gpu || !ui.state.image ||
      !can_fuse(chain, ui.state.image->input_with(*ui.state.image->pixels))) {
    draw_lines(row, "Total", color::text, sum, sum_color);
    return tooltip(about_sum);
  }
  const auto draw_line = [&](float y, const char* name, const std::string& time, ImU32 tint) {
    draw_text(row.from_left() + px(0, y), name, {color::muted, type::tiny});
    draw_text(row.from_right() + px(0, y), time, {tint, type::tiny, Align::right});
  };
  draw_line(-6, "Total", sum, sum_color);
  draw_line(9, "Fused", fused_text(ui, chain), color::text);
  tooltip(about_sum +
          " Fused is the library's one call for them all, by the tuned versions: gray runs inside "
          "blur, and boxes need no labels.");
}

// From the start of the strip.
float start_of_gap(const Strip& strip, std::size_t place) {
  float x = 0;
  for (const StepId id : std::span(strip.order).first(place))
    x += px(gap_width) + width_of_step(id);
  return x;
}

}  // namespace

std::string step_title(StepId id) {
  if (!is_users(id.operation)) return capitalised(step_name(id));
  const std::string stem = std::filesystem::path(name_of(id.operation)).stem();
  return id.serial == 0 ? stem : fmt::format("{} {}", stem, id.serial + 1);
}

void ChainStrip::draw(const Ui& ui) {
  State& state = ui.state;
  // All the notes first, as a click changes the chain.
  const Settings chain = state.chain();
  Total total;
  std::vector<StepNote> notes;
  for (const StepId id : state.chains.strip().order) notes.push_back(note_on(ui, chain, id, total));

  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 end = corner + ImGui::GetContentRegionAvail();
  const float total_width = width_of("Fused 99.9 ms", type::tiny) + px(3);
  const float steps_end = end.x - total_width - px(20);
  float scrolled = 0;
  region(
      "Steps", corner, {steps_end, end.y}, {0, 0},
      [&] {
        scrolled = ImGui::GetScrollX();
        draw_steps(ui, notes);
      },
      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::GetWindowDrawList()->AddRectFilled({steps_end + px(4), corner.y + px(4)},
                                            {steps_end + px(4) + 1, end.y - px(4)}, color::line);
  button_at("Total", {end.x - total_width - px(4), corner.y}, end - px(4, 0));
  draw_total(ui, chain, total, last_item());

  if (state.dialog != Dialog::add_step) return;
  state.adding_at = std::min(state.adding_at, state.chains.strip().order.size());
  const float x = corner.x + start_of_gap(state.chains.strip(), state.adding_at) - scrolled;
  draw_menu(state, {std::clamp(x, corner.x, steps_end), end.y + px(4)});
}

void ChainStrip::draw_steps(const Ui& ui, const std::vector<StepNote>& notes) {
  State& state = ui.state;
  const Strip strip = state.chains.strip();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float bottom = corner.y + ImGui::GetWindowHeight();
  const auto gap_at = [&](std::size_t place) {
    const float x = corner.x + start_of_gap(strip, place);
    return Row{{x, corner.y}, {x + px(gap_width), bottom}};
  };
  std::size_t nearest = 0;
  const auto distance_to = [&](std::size_t place) {
    return std::abs(gap_at(place).min.x - ImGui::GetMousePos().x);
  };
  for (std::size_t place = 0; place <= notes.size(); ++place) {
    if (!dragged_) draw_gap(state, place, gap_at(place));
    if (distance_to(place) < distance_to(nearest)) nearest = place;
  }
  const std::optional<StepId> was_dragged = std::exchange(dragged_, {});
  for (std::size_t place = 0; place < notes.size(); ++place) {
    const Row chip{{gap_at(place).max.x, corner.y}, {gap_at(place + 1).min.x, bottom}};
    if (draw_step(state, notes[place], chip)) dragged_ = notes[place].id;
  }
  if (was_dragged && state.chains.strip() == strip && strip.has(*was_dragged)) {
    const bool can_drop = state.chains.can_move(*was_dragged, nearest);
    const Row gap = gap_at(nearest);
    ImGui::SetMouseCursor(can_drop ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_NotAllowed);
    if (can_drop)
      ImGui::GetWindowDrawList()->AddRectFilled(gap.min + px(7, 2), gap.max - px(7, 2),
                                                color::accent, px(2));
    if (!dragged_) move_step(state, *was_dragged, nearest);
  }

  // A long chain scrolls: by the wheel, and to keep the chosen step and its neighbours in sight.
  ImGui::SetCursorScreenPos(gap_at(notes.size()).max);
  ImGui::Dummy({});
  float scroll = ImGui::GetScrollX();
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem))
    scroll -= px(60) * (io.MouseWheel + io.MouseWheelH);
  if (const std::size_t place = strip.place_of(state.focus());
      place < notes.size() && revealed_ != state.focus()) {
    revealed_ = state.focus();
    scroll = std::min(
        std::max(scroll, start_of_gap(strip, place + 1) + px(70) - ImGui::GetWindowWidth()),
        start_of_gap(strip, place) - px(50));
  }
  ImGui::SetScrollX(std::max(scroll, 0.0F));
}

void ChainStrip::draw_menu(State& state, ImVec2 corner) {
  const char* const title = "Add a step";
  if (!std::exchange(has_menu_, true)) {
    ImGui::OpenPopup(title);
    marked_ = 0;
  }
  ImGui::SetNextWindowPos(corner);
  ImGui::SetNextWindowSize({px(400), 0});
  if (ImGui::BeginPopup(title, ImGuiWindowFlags_NoNav)) {
    const std::vector<Operation> offers = state.chains.offers_at(state.adding_at);
    const int count = static_cast<int>(offers.size());
    marked_ += (ImGui::IsKeyPressed(ImGuiKey_DownArrow) ? 1 : 0) -
               (ImGui::IsKeyPressed(ImGuiKey_UpArrow) ? 1 : 0);
    marked_ = count > 0 ? (marked_ + count) % count : 0;
    has_menu_ = count > 0 && !ImGui::IsKeyPressed(ImGuiKey_Escape);
    for (int i = 0; i < count; ++i) {
      const bool is_clicked =
          clickable_row("Add " + capitalised(name_of(offers[i])), px(40), i == marked_);
      const Row row = last_item();
      draw_text(row.from_left(px(8)) - px(0, 8), step_title(offers[i]),
                {.max_width = row.width() - px(16)});
      draw_text(row.from_left(px(8)) + px(0, 9), presentation_of(offers[i]).purpose,
                {color::muted, type::tiny, Align::left, row.width() - px(16)});
      if (!is_clicked && !(i == marked_ && ImGui::IsKeyPressed(ImGuiKey_Enter))) continue;
      add_step(state, state.adding_at, offers[i]);
      has_menu_ = false;
    }
    if (!has_menu_) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
  } else {
    has_menu_ = false;
  }
  if (!has_menu_) state.dialog = Dialog::none;
}

}  // namespace kernelscope::viewer
