// What a step's levels cut, and the objects' areas, with the limits as lines to drag.
#include "app/viewer/panels/panels.hpp"

#include <fmt/core.h>
#include <implot.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/state/levels.hpp"

namespace kernelscope::viewer {
namespace {

struct Cut {
  const Control* parameter;
  double level;
  LevelSpan span;
};

// The bins of a plot, which spans `axis`.
struct Bins {
  std::span<const std::uint32_t> counts;
  io::Range axis;
  double width = 1;
};

// The part of the curve from `low` to `high`. Its height is the logarithm of the count.
void shade(const Bins& bins, double low, double high, ImU32 tint) {
  const auto& [counts, axis, width] = bins;
  std::vector<double> xs;
  std::vector<double> ys;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    const double left = std::max(low, axis.low + static_cast<double>(bin) * width);
    const double right = std::min(high, axis.low + static_cast<double>(bin + 1) * width);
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
  std::string first;
  std::string last;
};

// Under the plot: the values at its ends, and the count at its peak.
void draw_scale(const Legend& legend, std::span<const std::uint32_t> counts) {
  const Row row = next_row(px(10));
  if (counts.empty()) return;
  const float left = draw_text(row.from_left(), legend.first, {color::muted, type::tiny});
  const float right =
      draw_text(row.from_right(), legend.last, {color::muted, type::tiny, Align::right});
  draw_text(row.from_left((left + row.width() - right) / 2),
            fmt::format("{}, peak {}", legend.counted, count_text(std::ranges::max(counts))),
            {color::faint, type::tiny, Align::centre, row.width() - left - right - px(8)});
  tooltip("The height is the logarithm of the count, and the peak is the count of the tallest bar");
}

// An empty well if there are no counts yet.
void plot_well(const char* id, const Bins& bins, float height,
               const std::function<void()>& contents) {
  const std::span counts = bins.counts;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, height};
  ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size, color::well, px(5));
  if (counts.empty()) return ImGui::Dummy(size);
  ImPlot::PushStyleVar(ImPlotStyleVar_PlotPadding, px(5, 0));
  if (ImPlot::BeginPlot(id, size, ImPlotFlags_CanvasOnly)) {
    constexpr ImPlotAxisFlags bare = ImPlotAxisFlags_NoDecorations | ImPlotAxisFlags_Lock;
    ImPlot::SetupAxes(nullptr, nullptr, bare, bare);
    ImPlot::SetupAxesLimits(bins.axis.low, bins.axis.high, 0,
                            1.15 * std::log1p(std::ranges::max(counts)) + 1, ImPlotCond_Always);
    contents();
    ImPlot::EndPlot();
  }
  ImPlot::PopStyleVar();
}

void plot_cuts(const Bins& bins, std::vector<Cut> cuts, Values& values) {
  const Presentation& shown = presentation_of(values.operation());
  const bool inverted = shown.control("invert") != nullptr && values["invert"] != 0;
  std::vector<double> edges{-HUGE_VAL, HUGE_VAL};
  for (const Cut& cut : cuts) {
    const bool is_pixel_value = cut.parameter->unit == Control::Unit::value && cut.span.is_whole;
    edges.push_back(is_pixel_value ? std::floor(cut.level) + 1 : cut.level);
  }
  std::ranges::sort(edges);
  for (std::size_t part = 0; part <= cuts.size(); ++part) {
    const std::size_t above = inverted && !cuts.empty() ? cuts.size() - part : part;
    shade(bins, edges[part], edges[part + 1],
          above == 0 ? color::faint : tint_above(above - 1, cuts.size()));
  }
  for (std::size_t i = 0; i < cuts.size(); ++i) {
    auto& [parameter, level, span] = cuts[i];
    if (!drag_line(static_cast<int>(i), parameter->label, level, tint_above(i, cuts.size())))
      continue;
    // As many digits as the slider shows.
    const double width = span.slider.high - span.slider.low;
    const double steps = span.is_whole ? 1 : std::pow(10, 3 - std::round(std::log10(width)));
    values.set(parameter->name,
               std::clamp(std::round(level * steps) / steps, span.slider.low, span.slider.high));
  }
}

std::string value_label(double value, bool is_whole) {
  return is_whole ? count_text(std::llround(value)) : fmt::format("{:.4g}", value);
}

}  // namespace

void draw_histogram(const Ui& ui, StepId step, float height) {
  const Inspector& inspector = presentation_of(step.operation).inspector;
  const double widest = Inspector::bins * inspector.bin_width;
  Values& values = ui.state.chains[step].values;
  std::vector<Cut> cuts;
  LevelSpan span{{0, Inspector::bins - 1}, {}};
  for (const Control& control : controls_of(step.operation)) {
    if (control.role != Control::Role::cuts) continue;
    const double level = number_on_show(ui, step, control);
    if (control.unit != Control::Unit::own) span = span_of(ui.state, step, control);
    while (control.unit == Control::Unit::own && span.slider.high + 1 < widest &&
           level > span.slider.high + 1)
      span.slider.high = 2 * span.slider.high + 1;
    if (values.reads(control.name)) cuts.push_back({&control, level, {}});
  }
  for (Cut& cut : cuts) {
    cut.span = span;
    if (cut.parameter->unit == Control::Unit::own) ++cut.span.slider.high;
  }
  Bins bins{{}, {span.slider.low, span.slider.high + (span.is_whole ? 1 : 0)}};
  for (const live::Snapshot* snapshot : {ui.whole(), ui.results.snapshot.get()}) {
    if (snapshot == nullptr || !snapshot->steps.contains(step)) continue;
    const live::Histogram& histogram = snapshot->steps.at(step).histogram;
    bins.counts = histogram.counts;
    bins.axis.low = histogram.start;
    bins.width = histogram.bin_width;
  }
  const double seen = std::ceil((bins.axis.high - bins.axis.low) / bins.width);
  bins.counts = bins.counts.first(static_cast<std::size_t>(
      std::clamp<double>(seen, 0, static_cast<double>(bins.counts.size()))));
  plot_well("##histogram", bins, height, [&] { plot_cuts(bins, cuts, values); });
  draw_scale({inspector.counted, value_label(bins.axis.low, span.is_whole),
              value_label(span.slider.high, span.is_whole)},
             bins.counts);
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
  const Bins bins{counts, {0, end}};
  plot_well("##areas", bins, height, [&] {
    double least = place_of(table.min_area);
    double most = place_of(table.max_area + 1.0);
    shade(bins, 0, least, color::faint);
    shade(bins, least, most, color::accent);
    shade(bins, most, end, color::faint);
    if (drag_line(0, "Least area", least, color::accent)) {
      table.min_area = least <= 0 ? 0 : std::min(area_at(least), table.max_area);
    }
    if (drag_line(1, "Most area", most, color::accent)) {
      table.max_area = most >= end ? UINT32_MAX : std::max(area_at(most), table.min_area);
    }
  });
  draw_scale({"areas in pixels, log scale", "1", count_text(area_at(end))}, counts);
}

}  // namespace kernelscope::viewer
