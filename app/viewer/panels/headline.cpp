// The chosen version's time, against the floor or the pinned baseline.
#include <fmt/core.h>

#include <algorithm>

#include "app/viewer/actions.hpp"
#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

void draw_title(const Ui& ui) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::SetCursorScreenPos(
      corner + ImVec2(width - button_width("Time again") - button_width("Pin"), -px(3)));
  action_button(ui, Do::retime, "Time again", {.quiet = true});
  ImGui::SameLine(0, 0);
  action_button(ui, Do::pin, "Pin", {.quiet = true});
  ImGui::SetCursorScreenPos(corner);
  heading(fmt::format("{} ladder", step_name(ui.state.shown())));
}

std::string change_text(const Timing& timing, const Baseline& baseline) {
  const double before = baseline.timing.median_us;
  const double now = timing.median_us;
  if (within_noise(timing, baseline.timing)) return "within the noise of " + baseline.label;
  const double ratio = std::max(now, before) / std::min(now, before);
  return fmt::format("{} {} than {}",
                     ratio < 2 ? fmt::format("{:.0f}%", 100 * (ratio - 1)) : ratio_text(ratio),
                     now < before ? "faster" : "slower", baseline.label);
}

// The pinned one, or else the same rung before the last save. That was timed at its own shape.
std::optional<Baseline> baseline_for(const Ui& ui, const live::Timings& timings) {
  const State& state = ui.state;
  const auto& pinned = state.baseline;
  if (pinned && pinned->step == state.shown() && pinned->size == timings.size) return pinned;
  const live::Survey* survey = ui.survey();
  const Version& version = state.version();
  if (survey == nullptr || !timings.settled || survey->request.settings != timings.settings ||
      &version_of(timings.settings) != &version || state.block() != version.blocks.preferred) {
    return std::nullopt;
  }
  const auto before = survey->save_before.find(version.name);
  if (before == survey->save_before.end()) return std::nullopt;
  return Baseline{.label = "the save before", .timing = before->second};
}

void draw_recorded_time(const Ui& ui, const Row& row, const Timing& timing) {
  const bool is_fresh = ui.is_as_recorded();
  draw_text(row.from_left(), time_text(timing.median_us),
            {is_fresh ? color::violet : color::faint, type::headline});
  draw_text(row.from_right() - px(0, 9), "recorded elsewhere",
            {color::violet, type::small, Align::right});
  draw_text(row.from_right() + px(0, 9),
            is_fresh ? ratio_text(timing.median_us / ui.record()->floor_us) + " the floor"
                     : "with other settings",
            {color::muted, type::small, Align::right});
}

}  // namespace

void draw_headline(const Ui& ui) {
  draw_title(ui);
  const Row row = next_row(px(40));
  if (const live::RecordedRung* rung = ui.recorded(ui.state.version()))
    return draw_recorded_time(ui, row, rung->timing);
  const live::Timings* timings = ui.timings();
  if (timings == nullptr) {
    draw_text(row.from_left(),
              !can_run(ui.state, ui.state.version()) ? "Not run"
              : ui.results.failure.empty()           ? "…"
                                                     : "Failed",
              {color::faint, type::headline});
    return;
  }
  const Timing& timing = timings->timing;
  const float used =
      draw_text(row.from_left(), time_text(timing.median_us), {color::text, type::headline});
  Ink ink{color::muted, type::small, Align::right, row.width() - used - px(8)};
  const double gigapixels =
      static_cast<double>(timings->rated_size.pixels()) / timing.median_us / 1e3;
  std::string first = gigapixels < 1
                          ? fmt::format("{:.0f} Mpixel/s", 1e3 * gigapixels)
                          : fmt::format("{:.{}f} Gpixel/s", gigapixels, gigapixels < 10 ? 1 : 0);
  if (timings->settled && timing.samples > 1)
    first = fmt::format("± {}  ·  {}", time_text(timing.spread_us / 2), first);
  draw_text(row.from_right() - px(0, 9), first, ink);

  std::string second;
  if (const std::optional<Baseline> baseline = baseline_for(ui, *timings)) {
    second = change_text(timing, *baseline);
    if (!second.starts_with("within")) {
      ink.color = timing.median_us < baseline->timing.median_us ? color::good : color::warning;
    }
  } else if (const auto floor = ui.floor_us(); floor && version_of(timings->settings).on_gpu()) {
    second = ratio_text(timing.median_us / *floor) + " the floor";
  }
  if (width_of(second, ink.type) > ink.max_width) ink.type = type::tiny;
  draw_text(row.from_right() + px(0, 9), second, ink);
}

}  // namespace kernelscope::viewer
