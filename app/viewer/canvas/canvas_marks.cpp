// Words and lines over the image.
#include "app/viewer/canvas/canvas.hpp"
#include "app/viewer/source/trace.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "app/io/output/overlay.hpp"

namespace kernelscope::viewer {
namespace {

// The pixels that show between two x coordinates of the window.
Area visible_area(const Placement& place, Size image, float from, float to) {
  const auto within = [](double at, int length) {
    return static_cast<int>(std::clamp<double>(at, 0, length));
  };
  const int x = within(place.image_x(from), image.width);
  const int y = within(place.image_y(place.canvas.min.y), image.height);
  return {x,
          y,
          {within(std::ceil(place.image_x(to)), image.width) - x,
           within(std::ceil(place.image_y(place.canvas.max.y)), image.height) - y}};
}

// Lines every `step` pixels of the image, over `extent` from its corner.
void draw_lattice(const Placement& place, Size extent, Size step, ImU32 tint) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Area seen = visible_area(place, extent, place.canvas.min.x, place.canvas.max.x);
  const int right = seen.x + seen.size.width;
  const int bottom = seen.y + seen.size.height;
  const auto line = [&](ImVec2 from, ImVec2 to) {
    list.AddRectFilled({std::floor(from.x), std::floor(from.y)},
                       {std::floor(to.x) + 1, std::floor(to.y) + 1}, tint);
  };
  // Lines closer than this would hide the image.
  const double closest = px(4) / place.zoom;
  for (int x = seen.x / step.width * step.width; x <= right && step.width >= closest;
       x += step.width) {
    line(place.on_screen(x, seen.y), place.on_screen(x, bottom));
  }
  for (int y = seen.y / step.height * step.height; y <= bottom && step.height >= closest;
       y += step.height) {
    line(place.on_screen(seen.x, y), place.on_screen(right, y));
  }
}

Row frame_of(const Placement& place, const Box& box) {
  return {place.on_screen(box.x0, box.y0), place.on_screen(box.x1 + 1.0, box.y1 + 1.0)};
}

std::string name_of_box(const live::Snapshot& snapshot, const Box& box) {
  return std::to_string(snapshot.table.name_of(box));
}

ImVec2 size_of_tag(const std::string& name) {
  return {width_of(name, type::caption) + px(8), px(16)};
}

void draw_tag(ImVec2 corner, const Box& box, const std::string& name) {
  const io::Color tint = io::id_color(box.id);
  draw_chip(corner + px(0, 8), name, {color::surround, type::caption},
            IM_COL32(tint.r, tint.g, tint.b, 255));
}

// The parts of the canvas that no tag may cover, in coarse cells.
class TakenRoom {
 public:
  explicit TakenRoom(const Row& canvas) : canvas_(canvas.min, canvas.max) {}

  [[nodiscard]] bool is_free(const ImRect& area) const {
    bool is_free = canvas_.Contains(area);
    each_cell(area, [&](std::size_t cell) { is_free &= !taken_[cell]; });
    return is_free;
  }
  void take(const ImRect& area) {
    each_cell(area, [&](std::size_t cell) { taken_[cell] = true; });
  }

 private:
  static constexpr int cells_a_side = 256;

  void each_cell(ImRect area, const auto& visit) const {
    if (!area.Overlaps(canvas_)) return;
    area.ClipWithFull(canvas_);
    const ImVec2 first = (area.Min - canvas_.Min) / canvas_.GetSize() * (cells_a_side - 1);
    const ImVec2 last = (area.Max - canvas_.Min) / canvas_.GetSize() * (cells_a_side - 1);
    for (auto y = static_cast<int>(first.y); y <= static_cast<int>(last.y); ++y) {
      for (auto x = static_cast<int>(first.x); x <= static_cast<int>(last.x); ++x)
        visit(y * cells_a_side + x);
    }
  }

  ImRect canvas_;
  std::vector<bool> taken_ = std::vector<bool>(std::size_t{cells_a_side} * cells_a_side);
};

// A tag lies in the middle of its own box. It has room if it hides little of that, and nothing of
// an object too small for a tag.
void draw_tags_with_room(const live::Snapshot& snapshot, const Placement& place) {
  constexpr int most = 400;
  const auto has_room = [](const Row& frame, ImVec2 tag) {
    return frame.width() >= tag.x + px(10) && frame.max.y - frame.min.y >= 2 * tag.y;
  };
  const ImVec2 least_tag = size_of_tag("8");
  TakenRoom taken(place.canvas);
  std::vector<const Box*> large;
  for (const Box& box : snapshot.table.boxes) {
    const Row frame = frame_of(place, box);
    has_room(frame, least_tag) ? large.push_back(&box) : taken.take({frame.min, frame.max});
  }
  int drawn = 0;
  for (const Box* box : large) {
    const Row frame = frame_of(place, *box);
    if (!ImGui::IsRectVisible(frame.min, frame.max)) continue;
    const std::string name = name_of_box(snapshot, *box);
    const ImVec2 size = size_of_tag(name);
    const ImVec2 corner = ImFloor((frame.min + frame.max - size) / 2);
    if (!has_room(frame, size) || !taken.is_free({corner, corner + size})) continue;
    taken.take({corner, corner + size});
    draw_tag(corner, *box, name);
    name_place("Tag " + name, corner, corner + size);
    if (++drawn == most) return;
  }
}

}  // namespace

void draw_pixel_values(const Ui& ui, const Placement& place, Probe& probe, CanvasView view,
                       float from, float to) {
  if (place.zoom < px(30)) return;
  const live::Snapshot& snapshot = *ui.results.snapshot;
  const Size size = layer_of(snapshot, view)->size;
  const Area area = visible_area(place, size, from, to);
  if (area.size.width <= 0 || area.size.height <= 0) return;
  draw_lattice(place, size, {1, 1}, IM_COL32(128, 128, 128, 60));
  const AnyView patch = probe.read(snapshot, view, area);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImFont* font = font_of(type::tiny);
  const float font_size = px(place.zoom < px(60) ? type::tiny.size : type::body.size);
  for (int y = 0; y < area.size.height; ++y) {
    for (int x = 0; x < area.size.width; ++x) {
      const std::string text = value_text(view, snapshot, patch, x, y, "\n");
      const ImVec2 extent = font->CalcTextSizeA(font_size, FLT_MAX, 0, text.c_str());
      if (std::max(extent.x, extent.y) > place.zoom - px(2)) continue;
      const ImVec2 corner = place.on_screen(area.x + x + 0.5, area.y + y + 0.5) - extent / 2;
      list.AddRectFilled(corner - px(2, 0), corner + extent + px(2, 0), IM_COL32(0, 0, 0, 110),
                         px(3));
      list.AddText(font, font_size, corner, color::text, text.c_str());
      if (transcript() != nullptr) transcript()->texts.push_back(text);
    }
  }
}

void draw_box_tags(const Ui& ui, const Placement& place) {
  const live::Snapshot& snapshot = *ui.results.snapshot;
  const Selection& selection = ui.state.selection;
  if (!selection.isolated && ui.state.display.marks_of(snapshot.request.operation()).tags)
    draw_tags_with_room(snapshot, place);
  for (const auto id : {selection.isolated, selection.under_canvas, selection.under_table}) {
    const Box* box = find_box(snapshot, id);
    if (box == nullptr) continue;
    const Row seen = frame_of(place, *box);
    if (!ImGui::IsRectVisible(seen.min, seen.max)) continue;
    ImGui::GetWindowDrawList()->AddRect(seen.min - px(2, 2), seen.max + px(2, 2), color::text, 0, 0,
                                        px(2));
    draw_tag(ImMax(seen.min - px(2, 18), place.canvas.min), *box, name_of_box(snapshot, *box));
  }
}

void draw_block_grid(const Ui& ui, const Placement& place, Size image) {
  const std::optional<KernelReport> kernel = ui.main_kernel();
  if (!kernel) return;
  const Grid& grid = kernel->grid;
  const ImVec2 caption = place.canvas.min + px(12, 22);
  const ImU32 fill = faded(color::panel, 0.9F);
  if (!lies_over(ui, grid, image)) {
    draw_chip(caption,
              grid.tile.pixels() == 0  ? "This version's blocks are not laid over the image"
              : grid.over.pixels() > 0 ? "This version's blocks are laid over the output"
                                       : "This version's blocks are laid over the input",
              {color::muted, type::small}, fill);
    return;
  }
  const Size covered{static_cast<int>(grid.blocks.x) * grid.tile.width,
                     static_cast<int>(grid.blocks.y * grid.blocks.z) * grid.tile.height};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 idle = faded(color::warning, 0.45F);
  list.AddRectFilled(place.on_screen(image.width, 0), place.on_screen(covered.width, image.height),
                     idle);
  list.AddRectFilled(place.on_screen(0, image.height),
                     place.on_screen(covered.width, covered.height), idle);
  draw_lattice(place, covered, grid.tile, faded(color::accent, 0.45F));
  const float used =
      draw_chip(caption, "A block owns " + size_text(grid.tile.width, grid.tile.height) + " pixels",
                {color::accent, type::small}, fill);
  draw_chip(caption + ImVec2(used + px(6), 0),
            count_text(grid.idle_threads(image)) + " idle threads", {color::warning, type::small},
            fill);
}

void draw_first_difference(const Ui& ui, const Placement& place) {
  if (ui.comparison() == nullptr || !ui.comparison()->difference.any()) return;
  const Difference& difference = ui.comparison()->difference;
  ImGui::GetWindowDrawList()->AddCircle(
      place.on_screen(difference.column + 0.5, difference.row + 0.5),
      px(12) + 0.6F * static_cast<float>(place.zoom), color::bad, 0, px(2));
}

}  // namespace kernelscope::viewer
