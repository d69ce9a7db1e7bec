// What a step's levels cut, and the objects' areas, with the limits as lines to drag.
#include "app/viewer/panels/panels.hpp"

#include <fmt/core.h>
#include <implot.h>

#include <algorithm>
#include <cmath>

namespace kernelscope::viewer {
namespace {

struct Cut {
  const Control* parameter;
  double level;
};

// The part of the curve from `low` to `high`. Its height is the logarithm of the count.
void shade(std::span<const std::uint32_t> counts, int bin_width, double low, double high,
           ImU32 tint) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    const double left = std::max(low, static_cast<double>(bin) * bin_width);
    const double right = std::min(high, static_cast<double>(bin + 1) * bin_width);
    if (left >= right) continue;
    xs.insert(xs.end(), {left, right});
    ys.insert(ys.end(), 2, std::log1p(counts[bin]));
  }
  ImPlot::SetNextFillStyle(as_vector(tint), 0.55F);
  ImPlot::PlotShaded("##counts", xs.data(), ys.data(), static_cast<int>(xs.size()));
}

// Of what lies above the cut at that place, from the lowest.
ImU32 tint_above(std::size_t place, std::size_t cuts) {
  if (cuts == 1) return color::accent;
  return place + 1 == cuts ? color::good : color::warning;
}

bool drag_line(int id, std::string_view label, double& level, ImU32 tint) {
  const bool dragged = ImPlot::DragLineX(id, &level, as_vector(tint), px(2));
  const ImVec2 top{ImPlot::PlotToPixels(level, 0).x, ImPlot::GetPlotPos().y};
  name_place(fmt::format("{} line", label), top, top + ImVec2(0, ImPlot::GetPlotSize().y));
  return dragged;
}

struct Legend {
  std::string_view counted;
  std::int64_t first;
  std::int64_t last;
};

// Under the plot: the values at its ends, and the count at its peak.
void draw_scale(const Legend& legend, std::span<const std::uint32_t> counts) {
  const Row row = next_row(px(10));
  if (counts.empty()) return;
  const float left =
      draw_text(row.from_left(), count_text(legend.first), {color::muted, type::tiny});
  const float right = draw_text(row.from_right(), count_text(legend.last),
                                {color::muted, type::tiny, Align::right});
  draw_text(row.from_left((left + row.width() - right) / 2),
            fmt::format("{}, peak {}", legend.counted, count_text(std::ranges::max(counts))),
            {color::faint, type::tiny, Align::centre, row.width() - left - right - px(8)});
  tooltip("The height is the logarithm of the count, and the peak is the count of the tallest bar");
}

// An empty well if there are no counts yet.
void plot_well(const char* id, std::span<const std::uint32_t> counts, double end, float height,
               const std::function<void()>& contents) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, height};
  ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size, color::well, px(5));
  if (counts.empty()) return ImGui::Dummy(size);
  ImPlot::PushStyleVar(ImPlotStyleVar_PlotPadding, px(5, 0));
  if (ImPlot::BeginPlot(id, size, ImPlotFlags_CanvasOnly)) {
    constexpr ImPlotAxisFlags bare = ImPlotAxisFlags_NoDecorations | ImPlotAxisFlags_Lock;
    ImPlot::SetupAxes(nullptr, nullptr, bare, bare);
    ImPlot::SetupAxesLimits(0, end, 0, 1.15 * std::log1p(std::ranges::max(counts)) + 1,
                            ImPlotCond_Always);
    contents();
    ImPlot::EndPlot();
  }
  ImPlot::PopStyleVar();
}

void plot_cuts(std::span<const std::uint32_t> counts, std::vector<Cut> cuts, Values& values,
               double end) {
  const Presentation& shown = presentation_of(values.operation());
  const bool inverted = shown.control("invert") != nullptr && values["invert"] != 0;
  std::vector<double> edges{0, end};
  for (const Cut& cut : cuts)
    edges.push_back(cut.level + (cut.parameter->type == Parameter::Type::whole ? 1 : 0));
  std::ranges::sort(edges);
  for (std::size_t part = 0; part <= cuts.size(); ++part) {
    const std::size_t above = inverted && !cuts.empty() ? cuts.size() - part : part;
    shade(counts, shown.inspector.bin_width, edges[part], edges[part + 1],
          above == 0 ? color::faint : tint_above(above - 1, cuts.size()));
  }
  for (std::size_t i = 0; i < cuts.size(); ++i) {
    auto& [parameter, level] = cuts[i];
    if (!drag_line(static_cast<int>(i), parameter->label, level, tint_above(i, cuts.size())))
      continue;
    values.set(parameter->name,
               std::clamp(std::round(level), parameter->least, std::min(parameter->most, end)));
  }
}

}  // namespace

void draw_histogram(const Ui& ui, StepId step, float height) {
  const Inspector& inspector = presentation_of(step.operation).inspector;
  const double widest = Inspector::bins * inspector.bin_width;
  Values& values = ui.state.chains[step].values;
  std::vector<Cut> cuts;
  double end = 0;
  for (const Control& control : controls_of(step.operation)) {
    if (control.role != Control::Role::cuts) continue;
    const double level = number_on_show(ui, step, control);
    if (values.reads(control.name)) cuts.push_back({&control, level});
    end = std::max(end, std::min(control.most + 1, double{Inspector::bins}));
    while (end < widest && level > end) end *= 2;
  }
  std::span<const std::uint32_t> counts;
  for (const live::Snapshot* snapshot : {ui.whole(), ui.results.snapshot.get()}) {
    if (snapshot != nullptr && snapshot->steps.contains(step))
      counts = snapshot->steps.at(step).histogram;
  }
  counts =
      counts.first(std::min(counts.size(), static_cast<std::size_t>(end) / inspector.bin_width));
  plot_well("##histogram", counts, end, height, [&] { plot_cuts(counts, cuts, values, end); });
  draw_scale({inspector.counted, 0, std::llround(end) - 1}, counts);
}

void draw_area_histogram(const Ui& ui, float height) {
  constexpr double bins_per_doubling = live::KeptTable::bins_per_doubling;
  TableOptions& table = ui.state.table;
  std::span<const std::uint32_t> counts;
  if (ui.whole() != nullptr) counts = ui.whole()->table.area_counts;
  const auto end = static_cast<double>(counts.size());
  const auto place_of = [&](double area) {
    return std::min(end, bins_per_doubling * std::log2(std::max(area, 1.0)));
  };
  const auto area_at = [&](double place) {
    return static_cast<std::uint32_t>(
        std::min<double>(std::round(std::exp2(place / bins_per_doubling)), UINT32_MAX));
  };
  plot_well("##areas", counts, end, height, [&] {
    double least = place_of(table.min_area);
    double most = place_of(table.max_area + 1.0);
    shade(counts, 1, 0, least, color::faint);
    shade(counts, 1, least, most, color::accent);
    shade(counts, 1, most, end, color::faint);
    if (drag_line(0, "Least area", least, color::accent)) {
      table.min_area = least <= 0 ? 0 : std::min(area_at(least), table.max_area);
    }
    if (drag_line(1, "Most area", most, color::accent)) {
      table.max_area = most >= end ? UINT32_MAX : std::max(area_at(most), table.min_area);
    }
  });
  draw_scale({"areas, log scale", 1, area_at(end)}, counts);
}

}  // namespace kernelscope::viewer
