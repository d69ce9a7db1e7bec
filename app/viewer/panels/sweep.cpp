// The time of every block shape as a heat map. A click applies a shape.
#include "app/viewer/panels/panels.hpp"

#include <fmt/core.h>
#include <imgui_internal.h>
#include <implot.h>

#include <algorithm>
#include <cmath>

namespace kernelscope::viewer {
namespace {

struct Cell {
  BlockShape block = {};
  std::optional<double> median_us = {};
  std::string failure = {};
};

// Empty unless the chosen version has been swept.
std::span<const Trial> swept_shapes(const Ui& ui) {
  const live::Survey* survey = ui.survey();
  if (survey == nullptr || survey->sweep.empty() ||
      &survey->sweep.front().version() != &ui.state.version())
    return {};
  return survey->sweep;
}

// Before a sweep, its empty cells.
std::vector<Cell> cells_of(const Ui& ui) {
  std::vector<Cell> cells;
  for (const Trial& shape : swept_shapes(ui)) {
    cells.push_back(
        {shape.block(),
         shape.measured ? std::optional(shape.measured->timing.median_us) : std::nullopt,
         shape.failure});
  }
  if (!cells.empty()) return cells;
  for (const BlockShape block : sweep_shapes(ui.state.version().blocks)) cells.push_back({block});
  return cells;
}

std::string shape_text(BlockShape block, double median_us) {
  return fmt::format("{}: {}", size_text(block.width, block.height), time_text(median_us));
}

// One shape is the best only if it is clear of the noise.
std::string best_text(std::span<const Trial> shapes) {
  const std::vector<const Trial*> fastest = fastest_of(shapes);
  if (fastest.empty()) return "";
  const double best_us = fastest.front()->measured->timing.median_us;
  if (fastest.size() == 1) return "best " + shape_text(fastest.front()->block(), best_us);
  return fmt::format("{} tie for best: {}", fastest.size(), time_text(best_us));
}

class Axis {
 public:
  Axis(const std::vector<Cell>& cells, int BlockShape::* side) : side_(side) {
    for (const Cell& cell : cells) sides_.push_back(cell.block.*side);
    std::ranges::sort(sides_);
    sides_.erase(std::unique(sides_.begin(), sides_.end()), sides_.end());
  }

  [[nodiscard]] float count() const { return static_cast<float>(sides_.size()); }

  [[nodiscard]] double place_of(BlockShape block) const {
    return static_cast<double>(std::ranges::find(sides_, block.*side_) - sides_.begin());
  }

  void set_up(ImAxis axis, ImPlotAxisFlags flags) const {
    std::vector<double> places;
    std::vector<std::string> names;
    for (const int side : sides_) {
      places.push_back(static_cast<double>(places.size()) + 0.5);
      names.push_back(std::to_string(side));
    }
    std::vector<const char*> labels(names.size());
    std::ranges::transform(names, labels.begin(),
                           [](const std::string& name) { return name.c_str(); });
    ImPlot::SetupAxis(
        axis, nullptr,
        flags | ImPlotAxisFlags_NoGridLines | ImPlotAxisFlags_Lock | ImPlotAxisFlags_NoHighlight);
    ImPlot::SetupAxisLimits(axis, 0, static_cast<double>(sides_.size()), ImPlotCond_Always);
    ImPlot::SetupAxisTicks(axis, places.data(), static_cast<int>(places.size()), labels.data());
  }

 private:
  int BlockShape::* side_;
  std::vector<int> sides_;
};

struct Range {
  double best = INFINITY;
  double worst = 0;
};

// The fastest is brightest. The scale ends at four times the best, where differences stop
// mattering.
void fill_cell(const Cell& cell, const Row& box, const Range& range) {
  ImDrawList& list = *ImPlot::GetPlotDrawList();
  const ImVec2 centre = box.from_left(box.width() / 2);
  if (!cell.median_us) {
    list.AddRectFilled(box.min, box.max, color::raised, px(3));
    if (!cell.failure.empty()) draw_text(centre, "✗", {color::bad, type::tiny, Align::centre});
    return;
  }
  const double span = std::log(std::clamp(range.worst / range.best, 1.25, 4.0));
  const auto slowness =
      static_cast<float>(std::min(std::log(*cell.median_us / range.best) / span, 1.0));
  constexpr ImU32 middling = IM_COL32(58, 128, 178, 255);
  constexpr ImU32 slowest = IM_COL32(44, 48, 84, 255);
  const ImVec4 tint =
      slowness < 0.4F ? ImLerp(as_vector(color::good), as_vector(middling), slowness / 0.4F)
                      : ImLerp(as_vector(middling), as_vector(slowest), (slowness - 0.4F) / 0.6F);
  list.AddRectFilled(box.min, box.max, ImGui::GetColorU32(tint), px(3));
  const double value = *cell.median_us / (range.best < 500 ? 1 : 1000);
  const std::string text = fmt::format("{:.{}f}", value, value < 99.95 ? 1 : 0);
  if (width_of(text, type::tiny) > box.width() + px(2) || box.max.y - box.min.y < px(10)) return;
  draw_text(centre, text,
            {slowness < 0.3F ? color::surround : color::text, type::tiny, Align::centre});
}

// Returns the cell under the cursor.
const Cell* plot_cells(const std::vector<Cell>& cells, const Range& range, BlockShape chosen,
                       const Axis& across, const Axis& down) {
  across.set_up(ImAxis_X1, 0);
  down.set_up(ImAxis_Y1, ImPlotAxisFlags_Invert);
  const Cell* hovered = nullptr;
  for (const Cell& cell : cells) {
    const double x = across.place_of(cell.block);
    const double y = down.place_of(cell.block);
    const auto whole = [](ImVec2 at) { return ImVec2(std::round(at.x), std::round(at.y)); };
    const Row box{whole(ImPlot::PlotToPixels(x, y)) + px(1, 1),
                  whole(ImPlot::PlotToPixels(x + 1, y + 1)) - px(1, 1)};
    fill_cell(cell, box, range);
    name_place(fmt::format("Shape {}x{}", cell.block.width, cell.block.height), box.min, box.max);
    if (ImPlot::IsPlotHovered() && ImGui::IsMouseHoveringRect(box.min, box.max)) hovered = &cell;
    if (cell.block == chosen || hovered == &cell) {
      ImPlot::GetPlotDrawList()->AddRect(
          box.min, box.max, cell.block == chosen ? color::text : color::muted, px(3), 0, px(2));
    }
  }
  return hovered;
}

}  // namespace

void draw_sweep(const Ui& ui) {
  const std::vector<Cell> cells = cells_of(ui);
  if (cells.empty()) return;
  Range range;

  for (const Cell& cell : cells) {
    if (!cell.median_us) continue;

    range = {std::min(range.best, *cell.median_us), std::max(range.worst, *cell.median_us)};
  }

  const Cell* hovered = nullptr;
  Axis across(cells, &BlockShape::width);
  Axis down(cells, &BlockShape::height);
  const bool one_width = across.count() == 1;
  if (one_width) std::swap(across, down);
  const float width = std::min(ImGui::GetContentRegionAvail().x, px(24) + px(68) * across.count());
  const float tallest = px(18) + px(32) * down.count();
  const float height =
      std::min(std::max(ImGui::GetContentRegionAvail().y - px(21), px(84)), tallest);
  ImGui::PushFont(font_of(type::tiny), type::tiny.size);
  if (ImPlot::BeginPlot("##sweep", {width, height}, ImPlotFlags_CanvasOnly)) {
    hovered = plot_cells(cells, range, ui.state.block(), across, down);
    ImPlot::EndPlot();
  }
  ImGui::PopFont();
  if (hovered != nullptr && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
    ui.state.step().block = hovered->block;
  if (hovered != nullptr) tooltip(hovered->failure);

  const Row legend = next_row(px(16));
  draw_text(legend.from_right(), one_width ? "height across" : "width across, height down",
            {color::faint, type::tiny, Align::right});
  draw_text(legend.from_left(),
            hovered != nullptr && hovered->median_us
                ? shape_text(hovered->block, *hovered->median_us)
                : best_text(swept_shapes(ui)),
            {color::text, type::tiny});
}

}  // namespace kernelscope::viewer
