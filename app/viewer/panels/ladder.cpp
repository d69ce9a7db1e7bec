// Every version as a bar, with the floor; the chosen one's time above, and its sentence below.
#include "app/viewer/panels/panels.hpp"

#include <fmt/core.h>
#include <implot.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/actions.hpp"

namespace kernelscope::viewer {
namespace {

struct Bar {
  const Version* version;
  live::Rung rung;
  bool chosen;
};

// The chosen version's bar follows its live timing, and its mark the very pixels on show.
std::vector<Bar> bars_of(const Ui& ui) {
  std::vector<Bar> bars;
  for (const Version* version : ladder_of(ui.state)) {
    Bar& bar = bars.emplace_back(Bar{version, {}, version->name == ui.state.settings().version});
    if (ui.ladder() != nullptr) {
      const auto found = std::ranges::find(ui.ladder()->rungs, version->name, &live::Rung::name);
      if (found != ui.ladder()->rungs.end()) bar.rung = *found;
    }
    if (!bar.chosen || ui.timings() == nullptr) continue;
    bar.rung.timing = ui.timings()->timing;
    bar.rung.fresh = true;
    if (ui.verdict() != nullptr) bar.rung.check = ui.verdict()->difference;
  }
  return bars;
}

std::optional<double> floor_of(const Ui& ui) {
  if (ui.ladder() == nullptr || !ui.ladder()->floor) return {};
  return ui.ladder()->floor->median_us;
}

void draw_title(const Ui& ui) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::SetCursorScreenPos(
      corner + ImVec2(width - button_width("Time again") - button_width("Pin"), -px(3)));
  action_button(ui, Do::retime, "Time again", {.quiet = true});
  ImGui::SameLine(0, 0);
  action_button(ui, Do::pin, "Pin", {.quiet = true});
  ImGui::SetCursorScreenPos(corner);
  heading(fmt::format("{} ladder", name_of(ui.state.operation)));
}

void draw_headline(const Ui& ui) {
  const Row row = next_row(px(40));
  const live::Timings* timings = ui.timings();
  if (timings == nullptr) {
    draw_text(row.from_left(), ui.results.failure.empty() ? "…" : "Failed",
              {color::faint, type::headline});
    return;
  }
  const live::Timing& timing = timings->timing;
  const float used =
      draw_text(row.from_left(), time_text(timing.median_us), {color::text, type::headline});
  Ink ink{color::muted, type::small, Align::right, row.width() - used - px(8)};
  const double gigapixels = static_cast<double>(timings->size.pixels()) / timing.median_us / 1e3;
  std::string first = fmt::format("{:.{}f} Gpixel/s", gigapixels, gigapixels < 10 ? 2 : 0);
  if (timings->settled && timing.samples > 1)
    first = fmt::format("± {}  ·  {}", time_text(timing.spread_us / 2), first);
  draw_text(row.from_right() - px(0, 9), first, ink);

  const auto& baseline = ui.state.baseline;
  std::string second;
  if (baseline && baseline->operation == ui.state.operation && baseline->size == timings->size) {
    second = change_text(timing, *baseline);
    if (!second.starts_with("within")) {
      ink.color = timing.median_us < baseline->timing.median_us ? color::good : color::warning;
    }
  } else if (const auto floor = floor_of(ui); floor && version_of(timings->settings).on_gpu()) {
    second = ratio_text(timing.median_us / *floor) + " the floor";
  }
  draw_text(row.from_right() + px(0, 9), second, ink);
}

void draw_mark(const live::Rung& rung, ImVec2 at) {
  if (!rung.failure.empty() || (rung.check && rung.check->any())) {
    draw_text(at, "✗", {color::bad, type::small, Align::centre});
  } else if (rung.check) {
    draw_text(at, "✓", {color::good, type::small, Align::centre});
  }
}

std::string explanation(const Ui& ui, const Bar& bar) {
  if (!can_run(ui.state, *bar.version)) return capitalised(ui.state.machine.gpu_problem);
  if (!bar.rung.failure.empty()) return capitalised(bar.rung.failure);
  if (!bar.rung.check) return "Not yet checked on this image";
  return bar.rung.check->any() ? bar.rung.check->description
                               : "Equal to the reference on this image";
}

struct Columns {
  float name;
  float bars;
  float bars_end;
  float time;
  float speed_up;
};

Columns columns_for(const std::vector<Bar>& bars, float width) {
  float longest = px(60);
  for (const Bar& bar : bars) longest = std::max(longest, width_of(bar.version->name));
  return {px(21), px(29) + std::min(longest, px(120)), width - px(128), width - px(70),
          width - px(23)};
}

void draw_row(const Ui& ui, const Bar& bar, std::size_t index, const Columns& columns,
              std::optional<double> unit_us) {
  const Row row = last_item();
  const bool usable = can_run(ui.state, *bar.version);
  const ImU32 strong = usable && bar.rung.fresh ? color::text : color::faint;
  if (index < 10) {
    draw_text(row.from_left(px(11)), std::to_string((index + 1) % 10),
              {color::faint, type::tiny, Align::centre});
  }
  draw_text(row.from_left(columns.name), bar.version->name,
            {usable ? color::text : color::faint, type::body, Align::left,
             columns.bars - columns.name - px(4)});
  if (!usable)
    draw_text(row.from_right(px(8)), "needs a GPU", {color::faint, type::small, Align::right});
  if (const auto& timing = bar.rung.timing) {
    draw_text(row.from_left(columns.time), time_text(timing->median_us),
              {strong, type::small, Align::right});
    if (unit_us) {
      draw_text(row.from_left(columns.speed_up), ratio_text(*unit_us / timing->median_us),
                {color::muted, type::small, Align::right});
    }
  }
  draw_mark(bar.rung, row.from_right(px(12)));
}

// Returns where the floor is.
std::optional<float> plot_bars(const std::vector<Bar>& bars, std::optional<double> floor,
                               ImVec2 size) {
  std::vector<double> logs;
  for (const Bar& bar : bars) {
    if (bar.rung.timing) logs.push_back(std::log10(std::max(bar.rung.timing->median_us, 0.01)));
  }
  if (floor) logs.push_back(std::log10(*floor));
  if (logs.empty() ||
      !ImPlot::BeginPlot("##ladder", size, ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs))
    return {};
  const auto [least, most] = std::ranges::minmax(logs);
  const double start = least - std::max(0.3, 0.12 * (most - least));
  ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoDecorations,
                    ImPlotAxisFlags_NoDecorations | ImPlotAxisFlags_Invert);
  ImPlot::SetupAxesLimits(0, most - start, -0.5, static_cast<double>(bars.size()) - 0.5,
                          ImPlotCond_Always);
  for (std::size_t i = 0; i < bars.size(); ++i) {
    const Bar& bar = bars[i];
    if (!bar.rung.timing) continue;
    const double length = std::log10(std::max(bar.rung.timing->median_us, 0.01)) - start;
    const auto place = static_cast<double>(i);
    const ImU32 tint = bar.chosen || bar.version->on_gpu() ? color::accent : color::muted;
    ImPlot::SetNextFillStyle(as_vector(tint), bar.chosen ? 1.0F : (bar.rung.fresh ? 0.5F : 0.2F));
    ImPlot::SetNextLineStyle({}, 0);
    ImPlot::PlotBars("##bar", &length, &place, 1, 0.42, ImPlotBarsFlags_Horizontal);
  }
  std::optional<float> floor_x;
  if (floor) {
    const double at = std::log10(*floor) - start;
    ImPlot::SetNextLineStyle(as_vector(color::warning), px(1));
    ImPlot::PlotInfLines("##floor", &at, 1);
    floor_x = ImPlot::PlotToPixels(at, 0).x;
  }
  ImPlot::EndPlot();
  return floor_x;
}

void draw_sentence(const std::vector<Bar>& bars, const Bar& told) {
  // As tall as the longest, so that nothing below moves.
  const float width = ImGui::GetContentRegionAvail().x;
  float height = 0;
  for (const Bar& bar : bars)
    height = std::max(height, height_of(bar.version->summary, type::small, width));
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  paragraph(told.version->summary, told.chosen ? color::text : color::muted);
  ImGui::SetCursorScreenPos(corner);
  ImGui::Dummy({width, height});
}

}  // namespace

std::string change_text(const live::Timing& timing, const Baseline& baseline) {
  const double before = baseline.timing.median_us;
  const double now = timing.median_us;
  // Runs a few seconds apart differ by more than the samples within one do.
  const double noise = std::max(timing.spread_us + baseline.timing.spread_us, 0.01 * before);
  if (std::abs(now - before) <= noise) return "within the noise of " + baseline.label;
  const double ratio = std::max(now, before) / std::min(now, before);
  return fmt::format("{} {} than {}",
                     ratio < 2 ? fmt::format("{:.0f}%", 100 * (ratio - 1)) : ratio_text(ratio),
                     now < before ? "faster" : "slower", baseline.label);
}

void draw_ladder(const Ui& ui) {
  draw_title(ui);
  draw_headline(ui);
  const std::vector<Bar> bars = bars_of(ui);
  const std::string_view unit = ui.state.machine.gpu ? "naive" : "reference";
  std::optional<double> unit_us;
  for (const Bar& bar : bars) {
    if (bar.version->name == unit && bar.rung.timing) unit_us = bar.rung.timing->median_us;
  }

  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const Columns columns = columns_for(bars, ImGui::GetContentRegionAvail().x);
  const float row_height = px(ImGui::GetWindowHeight() > px(800) ? 26 : 21);
  const Bar* told = &*std::ranges::max_element(bars, {}, &Bar::chosen);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  for (std::size_t i = 0; i < bars.size(); ++i) {
    const Bar& bar = bars[i];
    if (clickable_row(bar.version->name, row_height, bar.chosen)) pick_version(ui, *bar.version);
    if (ImGui::IsItemHovered()) told = &bar;
    tooltip(explanation(ui, bar));
    draw_row(ui, bar, i, columns, unit_us);
  }
  const ImVec2 below = ImGui::GetCursorScreenPos();
  ImGui::SetCursorScreenPos({corner.x + columns.bars, corner.y});
  const auto floor = floor_of(ui);
  const auto floor_x =
      plot_bars(bars, floor, {columns.bars_end - columns.bars, below.y - corner.y});
  ImGui::PopStyleVar();

  ImGui::SetCursorScreenPos(below);
  const Row legend = next_row(px(18));
  tooltip(
      "Bars are on a log scale. The floor is the time that this GPU takes just to copy as many "
      "bytes as the operation must read and write.");
  if (floor && floor_x) {
    draw_text({*floor_x, legend.from_left().y}, "floor " + time_text(*floor),
              {color::warning, type::tiny, Align::centre});
  }
  draw_text(legend.from_right(px(4)), fmt::format("log scale  ·  × over {}", unit),
            {color::faint, type::tiny, Align::right});
  draw_sentence(bars, *told);
}

}  // namespace kernelscope::viewer
