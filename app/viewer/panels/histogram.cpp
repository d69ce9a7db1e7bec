// What the thresholds cut, with the thresholds as lines to drag.
#include "app/viewer/panels/panels.hpp"

#include <implot.h>

#include <algorithm>
#include <cmath>

namespace kernelscope::viewer {
namespace {

// The part of the curve from `low` to `high`. Its height is the logarithm of the count.
void shade(const live::Histogram& histogram, double low, double high, ImU32 tint) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
    const double left = std::max(low, static_cast<double>(bin) * histogram.bin_width);
    const double right = std::min(high, static_cast<double>(bin + 1) * histogram.bin_width);
    if (left >= right) continue;
    xs.insert(xs.end(), {left, right});
    ys.insert(ys.end(), 2, std::log1p(histogram.counts[bin]));
  }
  ImPlot::SetNextFillStyle(as_vector(tint), 0.55F);
  ImPlot::PlotShaded("##counts", xs.data(), ys.data(), static_cast<int>(xs.size()));
}

bool drag_line(int id, const char* name, double& value, double most, ImU32 tint) {
  const bool moved = ImPlot::DragLineX(id, &value, as_vector(tint), px(2));
  if (moved) value = std::clamp(std::round(value), 0.0, most);
  const ImVec2 top{ImPlot::PlotToPixels(value, 0).x, ImPlot::GetPlotPos().y};
  name_place(name, top, top + ImVec2(0, ImPlot::GetPlotSize().y));
  return moved;
}

void plot_magnitudes(const live::Histogram& histogram, CannyParams& canny, double end) {
  const auto [low, high] = std::minmax({canny.low, canny.high});
  shade(histogram, 0, low, color::faint);
  shade(histogram, low, high, color::warning);
  shade(histogram, high, end, color::good);
  drag_line(0, "Low line", canny.low, end, color::warning);
  drag_line(1, "High line", canny.high, end, color::good);
}

void plot_levels(const live::Frame& frame, LabelParams& label) {
  double level = label.otsu ? frame.labels.threshold : label.threshold;
  shade(frame.histogram, 0, level + 1, label.invert ? color::accent : color::faint);
  shade(frame.histogram, level + 1, 256, label.invert ? color::faint : color::accent);
  if (drag_line(2, "Level line", level, 255, color::accent)) {
    label.threshold = static_cast<int>(level);
    label.otsu = false;
  }
}

}  // namespace

void draw_histogram(const Ui& ui, float height) {
  const auto& frame = ui.results.frame;
  Settings& settings = ui.state.settings();
  const bool magnitudes = has_stage(settings, Operation::canny);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, height};
  ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size, color::well, px(5));
  if (!frame || frame->histogram.counts.empty() || magnitudes != (frame->histogram.bin_width > 1)) {
    return ImGui::Dummy(size);
  }

  const live::Histogram& histogram = frame->histogram;
  double end = magnitudes ? 512 : 256;
  while (magnitudes && end < 2048 && std::max(settings.canny.low, settings.canny.high) > end)
    end *= 2;
  ImPlot::PushStyleVar(ImPlotStyleVar_PlotPadding, px(5, 0));
  if (ImPlot::BeginPlot("##histogram", size, ImPlotFlags_CanvasOnly)) {
    constexpr ImPlotAxisFlags bare = ImPlotAxisFlags_NoDecorations | ImPlotAxisFlags_Lock;
    ImPlot::SetupAxes(nullptr, nullptr, bare, bare);
    ImPlot::SetupAxesLimits(0, end, 0, 1.15 * std::log1p(std::ranges::max(histogram.counts)) + 1,
                            ImPlotCond_Always);
    if (magnitudes) {
      plot_magnitudes(histogram, settings.canny, end);
    } else if (has_stage(settings, Operation::label)) {
      plot_levels(*frame, settings.label);
    } else {
      shade(histogram, 0, end, color::accent);
    }
    ImPlot::EndPlot();
  }
  ImPlot::PopStyleVar();
  draw_text({corner.x + size.x - px(8), corner.y + px(11)},
            magnitudes ? "gradient maxima, log count" : "gray levels, log count",
            {color::faint, type::tiny, Align::right});
}

}  // namespace kernelscope::viewer
