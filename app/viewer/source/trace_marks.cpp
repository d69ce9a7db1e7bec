// What a trace draws on the image: each block's cost, and one warp's footprint.
#include "app/viewer/source/trace.hpp"

#include <imgui_internal.h>
#include <implot.h>

#include <algorithm>
#include <cmath>

#include "app/trace/warp.hpp"
#include "app/viewer/source/trace_choice.hpp"

namespace kernelscope::viewer {
namespace {

using trace::Stretch;

// Of the cells in that part of the map.
float mean_heat(const trace::HeatMap& heat, trace::Metric metric, const Area& part) {
  const int right = std::min(part.x + part.size.width, heat.cells.count.width);
  const int bottom = std::min(part.y + part.size.height, heat.cells.count.height);
  float sum = 0;
  for (int y = part.y; y < bottom; ++y) {
    for (int x = part.x; x < right; ++x)
      sum += heat.costs[y * heat.cells.count.width + x].at(static_cast<int>(metric));
  }
  return sum / static_cast<float>((right - part.x) * (bottom - part.y));
}

// At least a unit of the window each way, however far out the view is.
Row strip_on_screen(const Placement& place, const Stretch& strip) {
  const ImVec2 min = ImFloor(place.on_screen(strip.left, strip.y));
  return {min, ImMax(ImFloor(place.on_screen(strip.right, strip.y + 1)), min + ImVec2(1, 1))};
}

void fill_strips(const Placement& place, const std::vector<Stretch>& strips, ImU32 tint,
                 float inset = 0) {
  for (const Stretch& strip : strips) {
    const Row seen = strip_on_screen(place, strip);
    if (ImGui::IsRectVisible(seen.min, seen.max))
      ImGui::GetWindowDrawList()->AddRectFilled(seen.min + ImVec2(0, inset),
                                                seen.max - ImVec2(0, inset), tint);
  }
}

// What it wrote is narrower, as it often lies over what it read.
void draw_footprint(const Placement& place, const trace::Footprint& print, float opacity) {
  fill_strips(place, print.wasted, faded(color::wasted, 0.5F * opacity));
  fill_strips(place, print.read, faded(color::read, 0.8F * opacity));
  fill_strips(place, print.written, faded(color::written, opacity),
              std::floor(static_cast<float>(place.zoom) / 4));
  if (place.zoom < px(3)) return;
  for (const Stretch& sector : print.whole_sectors) {
    const Row seen = strip_on_screen(place, sector);
    ImGui::GetWindowDrawList()->AddRect(seen.min, seen.max + ImVec2(1, 1),
                                        faded(color::surround, 0.7F * opacity));
  }
}

}  // namespace

ImU32 heat_color(float share, float opacity) {
  return faded(ImGui::ColorConvertFloat4ToU32(ImPlot::SampleColormap(share, ImPlotColormap_Plasma)),
               opacity);
}

std::pair<float, float> heat_range(const trace::KernelTrace& kernel, trace::Metric metric) {
  if (kernel.heat.costs.empty()) return {0, kernel.timeline.figures.longest_block_us};
  const auto cost = [&](const auto& costs) { return costs.at(static_cast<int>(metric)); };
  const auto [least, most] = std::ranges::minmax(kernel.heat.costs, {}, cost);
  return {cost(least), cost(most)};
}

bool lies_over(const Ui& ui, const Grid& grid, Size image) {
  return grid.tile.pixels() > 0 && grid.covered(ui.results.snapshot->input->size) == image;
}

void draw_heat(const Ui& ui, const Placement& place, Size image) {
  const trace::KernelTrace* kernel = traced_kernel(ui);
  const std::optional<trace::Metric> metric = ui.state.trace.heat;
  if (kernel == nullptr || !metric || kernel->heat.costs.empty()) return;
  const trace::HeatMap& heat = kernel->heat;
  const Size tile = kernel->launch.grid.tile;
  const Size cell{heat.cells.blocks.width * tile.width, heat.cells.blocks.height * tile.height};
  // Cells too small to see are drawn as their mean.
  const auto merged = [&](int side) {
    return static_cast<int>(std::ceil(px(4) / (side * place.zoom)));
  };
  const Size step{merged(cell.width), merged(cell.height)};
  const auto [least, most] = heat_range(*kernel, *metric);
  const auto corner = [&](int x, int y) {
    return ImFloor(place.on_screen(std::min<double>(1.0 * x * cell.width, image.width),
                                   std::min<double>(1.0 * y * cell.height, image.height)));
  };
  for (int y = 0; y < heat.cells.count.height; y += step.height) {
    for (int x = 0; x < heat.cells.count.width; x += step.width) {
      const Row seen{corner(x, y), corner(x + step.width, y + step.height)};
      if (!ImGui::IsRectVisible(seen.min, seen.max)) continue;
      const float above = mean_heat(heat, *metric, {x, y, step}) - least;
      ImGui::GetWindowDrawList()->AddRectFilled(
          seen.min, seen.max, heat_color(most > least ? above / (most - least) : 0, 0.7F));
    }
  }
}

void draw_heat_scale(const Ui& ui) {
  const trace::HeatMap& heat = traced_kernel(ui)->heat;
  const Row row = next_row(px(16));
  if (heat.costs.empty()) {
    draw_text(row.from_left(), "This kernel's blocks are not laid over the image",
              {color::muted, type::tiny});
    return;
  }
  const auto [least, most] = heat_range(*traced_kernel(ui), *ui.state.trace.heat);
  const auto text_of = [&](float cost) {
    return ui.state.trace.heat == trace::Metric::time ? time_text(cost)
                                                      : count_text(std::llround(cost));
  };
  ImVec2 at = row.from_left();
  at.x += px(6) + draw_text(at, text_of(least), {color::muted, type::tiny});
  constexpr int shades = 24;
  for (int shade = 0; shade < shades; ++shade, at.x += px(4)) {
    ImGui::GetWindowDrawList()->AddRectFilled(
        at - px(0, 4), at + px(4, 4), heat_color(static_cast<float>(shade) / (shades - 1), 1));
  }
  draw_text(at + px(6, 0), text_of(most) + " a block", {color::muted, type::tiny});
}

Area followed_area(const Ui& ui, Size image) {
  const trace::KernelTrace* kernel = traced_kernel(ui);
  if (kernel == nullptr || kernel->followed.tie == trace::Tie::none) return {};
  if (const Size tile = kernel->launch.grid.tile; lies_over(ui, kernel->launch.grid, image)) {
    const trace::Pixel block = followed_block(*kernel);
    return {block.x * tile.width, block.y * tile.height, tile};
  }
  const std::vector<Stretch> sectors =
      footprint(*ui.trace(), *kernel, kernel->requests, image).whole_sectors;
  if (sectors.empty()) return {};
  const auto [top, bottom] = std::ranges::minmax(sectors, {}, &Stretch::y);
  const auto left = static_cast<int>(std::ranges::min(sectors, {}, &Stretch::left).left);
  const auto right = static_cast<int>(std::ranges::max(sectors, {}, &Stretch::right).right);
  return {left, top.y, {right - left, bottom.y - top.y + 1}};
}

void draw_warp(const Ui& ui, const Placement& place, Size image) {
  const trace::KernelTrace* kernel = traced_kernel(ui);
  if (kernel == nullptr || !ui.state.trace.pixel || !ui.trace()->pixel) return;
  const trace::Trace& trace = *ui.trace();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  // The image steps back, so that the colours read on any picture.
  if (!ui.state.trace.heat)
    list.AddRectFilled(place.canvas.min, place.canvas.max, faded(color::surround, 0.45F));
  const trace::Request* request = traced_request(ui);
  draw_footprint(place, footprint(trace, *kernel, kernel->requests, image),
                 request != nullptr ? 0.25F : 1);
  if (request != nullptr) draw_footprint(place, footprint(trace, *kernel, {request, 1}, image), 1);

  if (const Area block = followed_area(ui, image); lies_over(ui, kernel->launch.grid, image)) {
    const Row seen{
        ImFloor(place.on_screen(block.x, block.y)),
        ImFloor(place.on_screen(block.x + block.size.width, block.y + block.size.height))};
    list.AddRect(seen.min - px(1, 1), seen.max + px(1, 1), color::text, 0, 0, px(1));
    name_place("Followed block", seen.min, seen.max);
  }
  if (image != trace.image) return;
  list.AddCircle(place.on_screen(trace.pixel->x + 0.5, trace.pixel->y + 0.5),
                 px(3) + 0.6F * static_cast<float>(place.zoom), color::text, 0, px(2));
}

}  // namespace kernelscope::viewer
