// An array that a user's operation gives, plotted in the canvas's place.
#include <fmt/core.h>
#include <implot.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/viewer/canvas/canvas.hpp"

namespace kernelscope::viewer {
namespace {

// Along the top, with the width of the points that hold one.
void mark_wrong_items(const AnyView& wrong, int items_per_point) {
  const float top = ImPlot::GetPlotPos().y;
  for (int first = 0; first < wrong.size.width; first += items_per_point) {
    const std::uint8_t* marks = wrong.row(0) + first;
    const int items = std::min(items_per_point, wrong.size.width - first);
    if (std::count(marks, marks + items, 0) == items) continue;
    const float left = ImPlot::PlotToPixels(first - 0.5, 0).x;
    const float right = std::max(ImPlot::PlotToPixels(first + items - 0.5, 0).x, left + px(1));
    ImPlot::GetPlotDrawList()->AddRectFilled({left, top}, {right, top + px(6)}, color::bad);
  }
}

void plot_curves(const live::Plot& plot) {
  constexpr std::array tints{color::bad, color::good, color::accent, color::muted};
  const double step = plot.items_per_point;
  for (std::size_t channel = 0; channel < plot.curves.size(); ++channel) {
    const std::vector<double>& curve = plot.curves[channel];
    std::vector<double> places(curve.size());
    for (std::size_t i = 0; i < places.size(); ++i)
      places[i] = step * static_cast<double>(i) + (step - 1) / 2;
    const int points = static_cast<int>(curve.size());
    if (plot.curves.size() == 1) {
      ImPlot::SetNextFillStyle(as_vector(color::accent), 0.8F);
      ImPlot::SetNextLineStyle({}, 0);
      ImPlot::PlotBars("##items", places.data(), curve.data(), points,
                       points > 100 ? step : 0.9 * step);
    } else {
      ImPlot::SetNextLineStyle(as_vector(tints.at(channel)), px(1.5F));
      if (points == 1) ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle);
      ImPlot::PlotLine("##channel", places.data(), curve.data(), points);
    }
  }
}

}  // namespace

Readout draw_array_plot(const Ui& ui, const live::StepResult& result) {
  const live::Plot& plot = result.depiction.plot;
  const int length = result.output->size.width;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + room, color::surround);
  std::string caption = length == 1 ? "1 item" : count_text(length) + " items";
  if (plot.items_per_point > 1)
    caption += fmt::format(", drawn by the peak of each {}", count_text(plot.items_per_point));
  draw_text(corner + px(24, 20), caption, {color::muted, type::small});

  ImGui::SetCursorScreenPos(corner + px(24, 38));
  const ImVec2 size = room - px(48, 54);
  if (std::min(size.x, size.y) < px(20) ||
      !ImPlot::BeginPlot("##array", size, ImPlotFlags_CanvasOnly)) {
    ImGui::Dummy({});
    return {};
  }
  double least = 0;
  double most = 0;
  for (const std::vector<double>& curve : plot.curves) {
    least = std::min(least, std::ranges::min(curve));
    most = std::max(most, std::ranges::max(curve));
  }
  ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoGridLines | ImPlotAxisFlags_NoHighlight,
                    ImPlotAxisFlags_NoHighlight);
  ImPlot::SetupAxesLimits(-0.5, length - 0.5, 1.05 * least, most == least ? 1 : 1.05 * most,
                          ImPlotCond_Always);
  if (length <= 16)
    ImPlot::SetupAxisTicks(ImAxis_X1, 0, std::max(length - 1, 1), std::max(length, 2));
  plot_curves(plot);
  if (ui.comparison() != nullptr && ui.comparison()->wrong)
    mark_wrong_items(*ui.comparison()->wrong, plot.items_per_point);
  Readout readout;
  if (ImPlot::IsPlotHovered()) {
    const auto index =
        static_cast<int>(std::clamp(std::round(ImPlot::GetPlotMousePos().x), 0.0, length - 1.0));
    readout = {{"Index", std::to_string(index)}, {"Array", pixel_text(*result.output, index, 0)}};
  }
  ImPlot::EndPlot();
  name_last_item("Plot");
  return readout;
}

}  // namespace kernelscope::viewer
