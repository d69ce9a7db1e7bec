// Each block of a launch as a bar in its multiprocessor's row, with time running to the right.
#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>

#include "app/viewer/panels/panels.hpp"
#include "app/viewer/source/trace.hpp"
#include "app/viewer/source/trace_choice.hpp"

namespace kernelscope::viewer {
namespace {

using trace::BlockSpan;

// At least a unit of the window each way.
Row bar_of(const BlockSpan& span, const trace::TimelineFigures& figures, const Row& plot) {
  const ImVec2 scale{plot.width() / static_cast<float>(figures.length_us),
                     (plot.max.y - plot.min.y) / static_cast<float>(figures.multiprocessors)};
  const auto row = static_cast<float>(span.multiprocessor);
  const ImVec2 min = ImFloor(plot.min + ImVec2(span.start_us, row) * scale);
  return {min, ImMax(ImFloor(plot.min + ImVec2(span.end_us, row + 1) * scale), min + ImVec2(1, 1))};
}

// A multiprocessor runs several at once, so each covers those that began before it.
void draw_bars(const trace::KernelTrace& kernel, const Row& plot) {
  const auto& [figures, spans] = kernel.timeline;
  std::array<ImU32, 64> shades{};
  for (std::size_t i = 0; i < shades.size(); ++i)
    shades.at(i) = heat_color(static_cast<float>(i) / (shades.size() - 1), 1);
  const auto [least, most] = heat_range(kernel, trace::Metric::time);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(plot.min, plot.max, color::well);
  for (const BlockSpan& span : spans) {
    const Row bar = bar_of(span, figures, plot);
    const float share =
        most > least ? ImSaturate((span.duration_us() - least) / (most - least)) : 0;
    list.AddRectFilled(bar.min, bar.max,
                       shades.at(static_cast<std::size_t>(share * (shades.size() - 1))));
    if (bar.width() > px(12))
      list.AddRectFilled(bar.min, {bar.min.x + 1, bar.max.y}, faded(color::text, 0.35F));
  }
}

// Of two bars that hold the point, the one on top.
const BlockSpan& nearest_to(ImVec2 point, const trace::Timeline& timeline, const Row& plot) {
  return *std::ranges::min_element(
      timeline.spans.rbegin(), timeline.spans.rend(), {}, [&](const BlockSpan& span) {
        const Row bar = bar_of(span, timeline.figures, plot);
        return ImLengthSqr(point - ImClamp(point, bar.min, bar.max - ImVec2(1, 1)));
      });
}

std::string summary_of(const trace::KernelTrace& kernel) {
  const auto blocks = static_cast<std::int64_t>(trace::blocks_in(kernel.launch.grid));
  const std::int64_t drawn = std::ssize(kernel.timeline.spans);
  return fmt::format(
      "{}{} on {} multiprocessors{}", drawn < blocks ? count_text(drawn) + " of " : "",
      counted_text(blocks, "block"), kernel.timeline.figures.multiprocessors,
      kernel.launches > 1 ? fmt::format(", in the first of {} launches", kernel.launches) : "");
}

}  // namespace

void draw_timeline(const Ui& ui) {
  const trace::KernelTrace* kernel = traced_kernel(ui);
  if (kernel == nullptr) return;
  const auto& [figures, spans] = kernel->timeline;
  if (spans.empty()) return paragraph("This kernel has too many blocks to time each.");
  const Row title = next_row(px(18));
  ImGui::Dummy(ImMax(ImGui::GetContentRegionAvail() - px(0, 16), {1, 1}));
  name_last_item("Blocks in time");
  const Row plot = last_item();
  draw_bars(*kernel, plot);
  std::optional<std::uint32_t>& marked = ui.state.trace.block;
  if (ImGui::IsItemHovered())
    marked = nearest_to(ImGui::GetIO().MousePos, kernel->timeline, plot).block;

  std::string text = summary_of(*kernel);
  if (const auto span = std::ranges::find(spans, marked, &BlockSpan::block); span != spans.end()) {
    const Row bar = bar_of(*span, figures, plot);
    ImGui::GetWindowDrawList()->AddRect(bar.min - px(2, 2), bar.max + px(2, 2), color::text, 0, 0,
                                        px(1.5F));
    name_place("Marked bar", bar.min, bar.max);
    const unsigned across = kernel->launch.grid.blocks.x;
    text = fmt::format("Block ({}, {}) took {} on multiprocessor {}", span->block % across,
                       span->block / across, time_text(span->duration_us()), span->multiprocessor);
  }
  draw_text(title.from_left(), text, {color::text, type::small, Align::left, title.width()});
  const Row axis{{plot.min.x, plot.max.y}, plot.max + px(0, 18)};
  draw_text(axis.from_left(), "0", {color::muted, type::tiny});
  draw_text(axis.from_right(), time_text(figures.length_us),
            {color::muted, type::tiny, Align::right});
  draw_text(axis.from_left(axis.width() / 2), trace::slowdown_text(figures),
            {color::faint, type::tiny, Align::centre});
}

void mark_block(const Ui& ui, const Placement& place, bool is_hovered) {
  std::optional<std::uint32_t> marked = std::exchange(ui.state.trace.block, {});
  const trace::KernelTrace* kernel = ui.state.trace.shows_time() ? traced_kernel(ui) : nullptr;
  if (kernel == nullptr || kernel->timeline.spans.empty() || kernel->heat.costs.empty()) return;
  const Grid& grid = kernel->launch.grid;
  const auto place_of = [&](std::uint32_t block) {
    const double x = 1.0 * (block % grid.blocks.x) * grid.tile.width;
    const double y = std::floor(1.0 * block / grid.blocks.x) * grid.tile.height;
    return Row{place.on_screen(x, y), place.on_screen(x + grid.tile.width, y + grid.tile.height)};
  };
  if (is_hovered) {
    // The timeline of a large grid has only some of its blocks.
    const ImVec2 point = ImGui::GetIO().MousePos + ImVec2(0.5F, 0.5F);
    marked = ui.state.trace.block =
        std::ranges::min_element(kernel->timeline.spans, {}, [&](const BlockSpan& span) {
          const Row seen = place_of(span.block);
          return ImLengthSqr(point - ImClamp(point, seen.min, seen.max));
        })->block;
  }
  if (!marked) return;
  const Row seen = place_of(*marked);
  ImGui::GetWindowDrawList()->AddRect(ImFloor(seen.min) - px(2, 2), ImFloor(seen.max) + px(2, 2),
                                      color::text, 0, 0, px(1.5F));
  name_place("Marked block", seen.min, seen.max);
}

}  // namespace kernelscope::viewer
