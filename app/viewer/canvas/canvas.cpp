#include "app/viewer/canvas/canvas.hpp"

#include <fmt/core.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "app/base/failure.hpp"
#include "app/viewer/source/trace.hpp"
#include "app/viewer/source/trace_choice.hpp"
#include "app/viewer/state/color_pick.hpp"

namespace kernelscope::viewer {
namespace {

// The framebuffer's pixels to a unit of the window.
float density() { return ImGui::GetIO().DisplayFramebufferScale.x; }

Size size_on_show(const State& state, const live::Snapshot& snapshot) {
  return layer_of(snapshot, shown_view(state, snapshot))->size;
}

double fitting_zoom(const Row& canvas, Size image) {
  const ImVec2 room = (canvas.max - canvas.min - px(24, 24)) * density();
  return std::max(1e-6F, std::min(room.x / static_cast<float>(image.width),
                                  room.y / static_cast<float>(image.height)));
}

double allowed_zoom(double zoom, const Row& canvas, Size image) {
  const double fitting = fitting_zoom(canvas, image);
  return std::clamp(zoom, std::min(fitting / 4, 1.0), std::max<double>(px(160), fitting));
}

// After the canvas's button, whose hovering and dragging it follows.
void steer(Camera& camera, const Row& canvas, Size image, bool drag_pans) {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    const ImVec2 offset = (io.MousePos - (canvas.min + canvas.max) / 2) * density();
    const double zoom = allowed_zoom(camera.zoom * std::pow(1.25, io.MouseWheel), canvas, image);
    const double shift = 1 / camera.zoom - 1 / zoom;
    camera = {false, camera.x + offset.x * shift, camera.y + offset.y * shift, zoom};
  }
  const bool dragging = (drag_pans && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) ||
                        ImGui::IsMouseDown(ImGuiMouseButton_Middle);
  if (ImGui::IsItemActive() && dragging) {
    const ImVec2 moved = io.MouseDelta * density();
    camera = {false, camera.x - moved.x / camera.zoom, camera.y - moved.y / camera.zoom,
              camera.zoom};
  }
  if (camera.fit)
    camera = {true, image.width / 2.0, image.height / 2.0, fitting_zoom(canvas, image)};
  camera.zoom = allowed_zoom(camera.zoom, canvas, image);
  camera.x = std::clamp<double>(camera.x, 0, image.width);
  camera.y = std::clamp<double>(camera.y, 0, image.height);
}

// Moves only if the box is off the canvas or too small to see.
void reveal(Camera& camera, const Row& canvas, const Box& box) {
  const ImVec2 half = (canvas.max - canvas.min) * density() / 2;
  const double x = box.x0 + box.width() / 2.0;
  const double y = box.y0 + box.height() / 2.0;
  const double zoom =
      std::max(camera.zoom, px(12) / static_cast<double>(std::max(box.width(), box.height())));
  if (zoom > camera.zoom || std::abs(x - camera.x) * zoom > half.x ||
      std::abs(y - camera.y) * zoom > half.y) {
    camera = {false, x, y, zoom};
  }
}

// Moves only if the area, with a sector to each side, is cut off or much smaller than it could be.
// The trace's card covers the right of the canvas.
void frame_area(Camera& camera, const Row& canvas, const Area& area) {
  const double card = trace_card_width() * density();
  const ImVec2 room = (canvas.max - canvas.min) * density();
  const double width = area.size.width + 2.0 * trace::sector_bytes;
  const double height = area.size.height + 8.0;
  const double zoom =
      std::min({std::max(room.x - card, card) / width, room.y / height, 16.0 * px(1)});
  const double x = area.x + area.size.width / 2.0;
  const double y = area.y + area.size.height / 2.0;
  const bool is_in_view = 2 * std::abs(x + card / 2 / camera.zoom - camera.x) + area.size.width <=
                              (room.x - card) / camera.zoom &&
                          2 * std::abs(y - camera.y) + area.size.height <= room.y / camera.zoom;
  if (!is_in_view || camera.zoom < zoom / 2) camera = {false, x + card / 2 / zoom, y, zoom};
}

// The image's corner lies on a whole pixel of the framebuffer, so that 1:1 is exact.
Placement place_image(const Camera& camera, const Row& canvas) {
  const ImVec2 half = (canvas.max - canvas.min) * density() / 2;
  return {canvas, std::round(camera.x * camera.zoom - half.x) / camera.zoom,
          std::round(camera.y * camera.zoom - half.y) / camera.zoom, camera.zoom / density()};
}

// After the canvas's button: a drag marks a part of what is on show, which then becomes the crop.
void drag_crop(State& state, const Placement& place, const live::Image& image) {
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
  if (!ImGui::IsItemActive() && !ImGui::IsItemDeactivated()) return;
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec2 min = ImMin(io.MouseClickedPos[ImGuiMouseButton_Left], io.MousePos);
  const ImVec2 max = ImMax(io.MouseClickedPos[ImGuiMouseButton_Left], io.MousePos);
  const auto edge = [](double at, int length) {
    return static_cast<int>(std::clamp<double>(std::round(at), 0, length));
  };
  const auto [width, height] = image.size();
  const int left = edge(place.image_x(min.x), width);
  const int top = edge(place.image_y(min.y), height);
  const Area shown = image.wanted.crop.value_or(Area{});
  const Area crop{
      shown.x + left,
      shown.y + top,
      {edge(place.image_x(max.x), width) - left, edge(place.image_y(max.y), height) - top}};
  if (crop.size.pixels() == 0) return;
  ImDrawList& list = *ImGui::GetForegroundDrawList();
  const ImVec2 from = place.on_screen(left, top);
  const ImVec2 to = place.on_screen(left + crop.size.width, top + crop.size.height);
  list.PushClipRect(place.canvas.min, place.canvas.max);
  list.AddRectFilled(from, to, faded(color::accent, 0.12F));
  list.AddRect(from, to, color::accent, 0, 0, px(2));
  list.PopClipRect();
  if (!ImGui::IsItemDeactivated()) return;
  state.wanted.crop = crop;
  state.draws_crop = false;
}

}  // namespace

void Canvas::draw(const Ui& ui) {
  State& state = ui.state;
  readout_.clear();
  state.selection.under_canvas.reset();
  if (const auto& shown = ui.results.snapshot) {
    const CanvasView view = shown_view(state, *shown);
    if (!painted_layer_of(*shown, view)) {
      readout_ = draw_array_plot(ui, shown->steps.at(view.step));
      return;
    }
  }
  ImGui::SetNextItemAllowOverlap();
  const bool released =
      ImGui::InvisibleButton("image", ImGui::GetContentRegionAvail(),
                             ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle);
  const Row canvas = last_item();
  if (!ui.results.snapshot) {
    ImGui::GetWindowDrawList()->AddRectFilled(canvas.min, canvas.max, color::surround);
    return;
  }

  const live::Snapshot& snapshot = *ui.results.snapshot;
  const Size size = size_on_show(state, snapshot);
  const bool has_inputs_size = size == snapshot.request.image->size();
  if (std::exchange(state.selection.move_canvas, false)) {
    if (const Box* box = find_box(snapshot, state.selection.isolated))
      reveal(state.camera, canvas, *box);
  }
  const Area followed = state.trace.pixel ? followed_area(ui, size) : Area{};
  if (std::exchange(followed_, followed) != followed && followed.size.pixels() > 0)
    frame_area(state.camera, canvas, followed);
  steer(state.camera, canvas, size, !state.draws_crop);
  const Placement place = place_image(state.camera, canvas);
  name_place("Image", place.on_screen(0, 0), place.on_screen(size.width, size.height));
  const bool hovered = ImGui::IsItemHovered();
  const bool clicked = released && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                       ImGui::GetMouseDragDelta() == ImVec2() && !state.draws_crop;
  if (state.draws_crop && has_inputs_size) drag_crop(state, place, *snapshot.request.image);
  const float divide =
      canvas.min.x + (state.display.wiping ? std::round(state.display.wipe * canvas.width()) : 0);

  // The GPU and OpenGL can fail here, for want of memory above all.
  const std::string failure = failure_of([&] {
    if (std::exchange(state.selection.picks_middle, false)) {
      point(ui, place, (canvas.min + canvas.max) / 2, true);
    } else if (hovered) {
      point(ui, place, ImGui::GetIO().MousePos, clicked);
    }
    paint(ui, place, divide);
  });
  if (!failure.empty()) say(state, {failure, true});
  const trace::KernelTrace* traced = traced_kernel(ui);
  const bool is_under_blocks = traced != nullptr && lies_over(ui, traced->launch.grid, size);
  if (is_under_blocks) draw_heat(ui, place, size);
  if (state.display.block_grid) draw_block_grid(ui, place, size);
  draw_warp(ui, place, size);
  if (is_under_blocks) mark_block(ui, place, hovered);
  if (size == snapshot.output()->size) draw_first_difference(ui, place);
  if (state.display.wiping) draw_wipe(ui, canvas, divide);
  state.selection.under_table.reset();
}

void Canvas::paint(const Ui& ui, const Placement& place, float divide) {
  const State& state = ui.state;
  const live::Snapshot& snapshot = *ui.results.snapshot;
  const Row& canvas = place.canvas;
  const auto whole = [](float length) { return static_cast<int>(std::lround(length * density())); };
  const ImVec4 surround = as_vector(color::surround);
  Scene scene{.snapshot = ui.results.snapshot,
              .canvas = {whole(canvas.width()), whole(canvas.max.y - canvas.min.y)},
              .left = place.left,
              .top = place.top,
              .stride = 1 / state.camera.zoom,
              .isolated = state.selection.isolated,
              .outline = draws_outlines(state, snapshot),
              .line_width = px(2) * density(),
              .surround = {surround.x, surround.y, surround.z}};
  const int split = whole(divide - canvas.min.x);
  const bool wipes_pinned = pinned_on_show(state, snapshot) != nullptr;
  if (split > 0) {
    scene.sides.push_back(wipes_pinned ? pinned_side(state, split)
                                       : side_for(ui, wiped_view(state, snapshot), 0, split));
  }
  scene.sides.push_back(side_for(ui, shown_view(state, snapshot), split, scene.canvas.width));
  painter_.paint(scene);

  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddImage(painter_.canvas(), canvas.min, canvas.max);
  const auto draw_marks = [&](CanvasView view, float from, float to) {
    list.PushClipRect({from, canvas.min.y}, {to, canvas.max.y}, true);
    draw_pixel_values(ui, place, probe_, view, from, to);
    if (kind_of(view, snapshot) == Kind::table) draw_box_tags(ui, place);
    list.PopClipRect();
  };
  if (split > 0 && !wipes_pinned) draw_marks(wiped_view(state, snapshot), canvas.min.x, divide);
  draw_marks(shown_view(state, snapshot), divide, canvas.max.x);
}

void Canvas::point(const Ui& ui, const Placement& place, ImVec2 at, bool clicked) {
  const live::Snapshot& snapshot = *ui.results.snapshot;
  const Size size = size_on_show(ui.state, snapshot);
  const bool has_inputs_size = size == snapshot.request.image->size();
  const ImVec2 mouse = at + ImVec2(0.5F, 0.5F) / density();
  const double x = std::floor(place.image_x(mouse.x));
  const double y = std::floor(place.image_y(mouse.y));
  Selection& selection = ui.state.selection;
  if (x >= 0 && y >= 0 && x < size.width && y < size.height) {
    const Area pixel{static_cast<int>(x), static_cast<int>(y), {1, 1}};
    if (clicked && ui.state.trace.is_open &&
        size == rated_size(snapshot.request.settings.last(), *snapshot.input))
      ui.state.trace.pixel = {pixel.x, pixel.y};
    if (clicked && !ui.state.trace.is_open && snapshot.request.operation() == Operation::color) {
      pick_color(ui.state.chains[snapshot.request.chosen()].values, *snapshot.request.image->pixels,
                 pixel.x, pixel.y, ImGui::GetIO().KeyShift);
    }
    const Area crop =
        has_inputs_size ? snapshot.request.image->wanted.crop.value_or(Area{}) : Area{};
    readout_ = {{"x", std::to_string(crop.x + pixel.x)}, {"y", std::to_string(crop.y + pixel.y)}};
    for (const CanvasView view : views_of(snapshot)) {
      const live::Layer painted = painted_layer_of(snapshot, view);
      if (kind_of(view, snapshot) == Kind::table || !painted || painted->size != size) continue;
      const AnyView patch = probe_.read(snapshot, view, pixel);
      readout_.emplace_back(title_of(view), value_text(view, snapshot, patch, 0, 0, " "));
      if (kind_of(view, snapshot) == Kind::distance)
        readout_.emplace_back("Lines every",
                              std::to_string(contour_spacing(1 / ui.state.camera.zoom)));
      if (kind_of(view, snapshot) != Kind::ids) continue;
      const auto id = static_cast<std::int64_t>(channel_at(patch, 0, 0));
      const bool is_object = id >= 0 && id != background_in(snapshot, view);
      selection.under_canvas = is_object ? std::optional<std::uint32_t>(id) : std::nullopt;
    }
  }
  if (!clicked || ui.state.trace.is_open) return;
  selection.isolated =
      selection.under_canvas != selection.isolated ? selection.under_canvas : std::nullopt;
  selection.scroll_table = selection.isolated.has_value();
}

}  // namespace kernelscope::viewer
