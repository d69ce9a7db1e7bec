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

// Reads a few pixels of a stage, wherever they lie.
class Probe {
 public:
  explicit Probe(Stream stream) : stream_(stream) {}

  // Lasts until the next call.
  live::Raster read(const State& state, const live::Frame& frame, Stage stage, const Area& area) {
    const live::Layer layer =
        stage == Stage::picture ? picture_of(state, frame) : frame.plane(plane_of(stage));
    return live::on_host(live::crop(*layer, area.x, area.y, area.size), room_, stream_);
  }

 private:
  Stream stream_;
  live::RasterStore room_;
};

// In canvas_scene.cpp: the layers that make up a stage.
Side side_for(const Ui& ui, Stage stage, int left, int right);

// In canvas_marks.cpp. Values are drawn between two x coordinates of the window.
void draw_pixel_values(const Ui& ui, const Placement& place, Probe& probe, Stage stage, float from,
                       float to);
void draw_box_tags(const Ui& ui, const Placement& place);
void draw_block_grid(const Ui& ui, const Placement& place);
void draw_first_difference(const Ui& ui, const Placement& place);

class Canvas {
 public:
  explicit Canvas(Painter& painter) : painter_(painter), probe_(painter.route().stream) {}

  void draw(const Ui& ui);
  [[nodiscard]] const Readout& readout() const { return readout_; }

 private:
  void paint(const Ui& ui, const Placement& place, float divide);
  void point(const Ui& ui, const Placement& place, bool clicked);

  Painter& painter_;
  Probe probe_;
  Readout readout_;
};

}  // namespace kernelscope::viewer
