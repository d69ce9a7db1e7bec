// The trace in the window: a card over the canvas, marks on the image, and the source's margin.
#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "app/trace/figures.hpp"
#include "app/viewer/canvas/canvas.hpp"

namespace kernelscope::viewer {

namespace color {
constexpr ImU32 read = accent;
constexpr ImU32 written = good;
constexpr ImU32 wasted = warning;  // red is for wrong pixels
}  // namespace color

// In trace_card.cpp. The width includes its margins.
float trace_card_width();

// In trace_request.cpp: one request, or else all, as items of the layout.
void draw_request(const Ui& ui);

// In trace_marks.cpp.
// From 0 to 1.
ImU32 heat_color(float share, float opacity);
// The costs at the two ends of those colours.
std::pair<float, float> heat_range(const trace::KernelTrace& kernel, trace::Metric metric);
void draw_heat(const Ui& ui, const Placement& place, Size image);
void draw_heat_scale(const Ui& ui);
void draw_warp(const Ui& ui, const Placement& place, Size image);
// The pixels of the followed block, or else those that its warp touched. Empty if there are none.
Area followed_area(const Ui& ui, Size image);

// In trace_timeline.cpp. Marks the block under the cursor, here or in the timeline.
void mark_block(const Ui& ui, const Placement& place, bool is_hovered);

// In trace_margin.cpp. It has only the columns that some line of the file fills.
class TraceMargin {
 public:
  TraceMargin(const trace::Trace& trace, std::string_view file);

  [[nodiscard]] float width() const;

  void draw_titles(const Row& row) const;
  // Over the last item, with a tooltip.
  void draw_line(int line) const;

 private:
  struct Column;

  Size image_;
  std::map<int, trace::LineFigures> figures_;
  std::vector<const Column*> columns_;
};

// `image` is here and above the size of the view on show, as a user's output may have its own.
bool lies_over(const Ui& ui, const Grid& grid, Size image);

}  // namespace kernelscope::viewer
