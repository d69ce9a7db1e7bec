// Words and lines over the image.
#include "app/viewer/panels/canvas.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "app/io/overlay.hpp"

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

ImRect tag_of(const Placement& place, const Box& box, const std::string& name) {
  const ImVec2 corner = ImMax(frame_of(place, box).min - px(2, 16), place.canvas.min);
  return {corner, corner + ImVec2(width_of(name, type::caption) + px(8), px(16))};
}

void draw_tag(const Placement& place, const Box& box, const std::string& name) {
  const io::Color tint = io::id_color(box.id);
  draw_chip(tag_of(place, box, name).Min + px(0, 8), name, {color::surround, type::caption},
            IM_COL32(tint.r, tint.g, tint.b, 255));
}

}  // namespace

void draw_pixel_values(const Ui& ui, const Placement& place, Probe& probe, CanvasView view,
                       float from, float to) {
  if (place.zoom < px(30)) return;
  const live::Snapshot& snapshot = *ui.results.snapshot;
  const Size size = layer_of(ui.state, snapshot, view)->size;
  const Area area = visible_area(place, size, from, to);
  if (area.size.width <= 0 || area.size.height <= 0) return;
  draw_lattice(place, size, {1, 1}, IM_COL32(128, 128, 128, 60));
  const AnyView patch = probe.read(ui.state, snapshot, view, area);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImFont* font = font_of(type::tiny);
  const float font_size = px(place.zoom < px(60) ? type::tiny.size : type::body.size);
  for (int y = 0; y < area.size.height; ++y) {
    for (int x = 0; x < area.size.width; ++x) {
      const std::string text = value_text(view, snapshot.request.settings, patch, x, y, "\n");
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
  // Among a few, every box has a tag; in a crowd, those large enough to own one.
  constexpr std::size_t few = 150;
  const std::size_t most = selection.isolated ? 0 : 400;
  std::vector<ImRect> tags;
  const float smallest = snapshot.table.boxes.size() <= few ? 0 : px(26);
  for (const Box& box : snapshot.table.boxes) {
    if (tags.size() == most) break;
    if (std::min(box.width(), box.height()) * place.zoom < smallest) continue;
    const Row seen = frame_of(place, box);
    if (!ImGui::IsRectVisible(seen.min, seen.max)) continue;
    const ImRect tag = tag_of(place, box, name_of_box(snapshot, box));
    if (std::ranges::any_of(tags, [&](const ImRect& other) { return tag.Overlaps(other); }))
      continue;
    tags.push_back(tag);
    draw_tag(place, box, name_of_box(snapshot, box));
  }
  for (const auto id : {selection.isolated, selection.under_canvas, selection.under_table}) {
    const Box* box = find_box(snapshot, id);
    if (box == nullptr) continue;
    const Row seen = frame_of(place, *box);
    if (!ImGui::IsRectVisible(seen.min, seen.max)) continue;
    ImGui::GetWindowDrawList()->AddRect(seen.min - px(2, 2), seen.max + px(2, 2), color::text, 0, 0,
                                        px(2));
    draw_tag(place, *box, name_of_box(snapshot, *box));
  }
}

void draw_block_grid(const Ui& ui, const Placement& place) {
  const KernelReport* kernel = ui.main_kernel();
  if (kernel == nullptr) return;
  const Grid& grid = kernel->grid;
  const ImVec2 caption = place.canvas.min + px(12, 22);
  const ImU32 fill = faded(color::panel, 0.9F);
  if (grid.tile.pixels() == 0) {
    draw_chip(caption, "This version's blocks are not laid over the image",
              {color::muted, type::small}, fill);
    return;
  }
  const Size image = ui.timings()->size;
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
  if (ui.verdict() == nullptr || !ui.verdict()->difference.any()) return;
  const pipeline::Difference& difference = ui.verdict()->difference;
  ImGui::GetWindowDrawList()->AddCircle(
      place.on_screen(difference.column + 0.5, difference.row + 0.5),
      px(12) + 0.6F * static_cast<float>(place.zoom), color::bad, 0, px(2));
}

}  // namespace kernelscope::viewer
