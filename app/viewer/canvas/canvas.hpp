// The image: zooming, panning, picking, and all that is drawn over it.
#pragma once

#include "app/viewer/graphics/painter.hpp"
#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {

// Where the image lies in the window.
struct Placement {
  Row canvas;
  double left = 0;  // the point of the image at the canvas's corner
  double top = 0;
  double zoom = 1;  // units of the window to a pixel of the image

  [[nodiscard]] ImVec2 on_screen(double x, double y) const {
    return canvas.min +
           ImVec2(static_cast<float>((x - left) * zoom), static_cast<float>((y - top) * zoom));
  }
  [[nodiscard]] double image_x(float x) const { return left + (x - canvas.min.x) / zoom; }
  [[nodiscard]] double image_y(float y) const { return top + (y - canvas.min.y) / zoom; }
};

// Reads a few pixels of a view, wherever they lie.
class Probe {
 public:
  explicit Probe(Stream stream) : stream_(stream) {}

  // Lasts until the next call.
  AnyView read(const live::Snapshot& snapshot, CanvasView view, const Area& area) {
    return live::on_host(layer_of(snapshot, view)->crop(area.x, area.y, area.size), room_, stream_);
  }

 private:
  Stream stream_;
  AnyImage room_;
};

// In canvas_scene.cpp: the layers that make up a view.
Side side_for(const Ui& ui, CanvasView view, int left, int right);
Side pinned_side(const State& state, int right);

// In array_plot.cpp. It fills the window, and returns the item under the cursor.
Readout draw_array_plot(const Ui& ui, const live::StepResult& result);

// In wipe.cpp: its handle at that x of the window, and what each side shows.
void draw_wipe(const Ui& ui, const Row& canvas, float divide);

// In canvas_marks.cpp. Values are drawn between two x coordinates of the window.
void draw_pixel_values(const Ui& ui, const Placement& place, Probe& probe, CanvasView view,
                       float from, float to);
void draw_box_tags(const Ui& ui, const Placement& place);
void draw_block_grid(const Ui& ui, const Placement& place, Size image);
void draw_first_difference(const Ui& ui, const Placement& place);

class Canvas {
 public:
  explicit Canvas(Painter& painter) : painter_(painter), probe_(painter.route().stream) {}

  void draw(const Ui& ui);
  [[nodiscard]] const Readout& readout() const { return readout_; }

 private:
  void paint(const Ui& ui, const Placement& place, float divide);
  void point(const Ui& ui, const Placement& place, ImVec2 at, bool clicked);

  Painter& painter_;
  Probe probe_;
  Readout readout_;
  Area followed_;  // when the camera last looked for it
};

}  // namespace kernelscope::viewer
