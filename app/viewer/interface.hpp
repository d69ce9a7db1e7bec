// Dear ImGui on a window, and where each panel goes.
#pragma once

#include <functional>

#include "app/viewer/canvas/canvas.hpp"
#include "app/viewer/graphics/painter.hpp"
#include "app/viewer/graphics/window.hpp"

namespace kernelscope::viewer {

class Interface {
 public:
  Interface(Window& window, Painter& painter);
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;
  ~Interface();

  // Whether the mouse or the keys did something that no frame has seen yet.
  static bool has_input();

  // Calls `sliders_drawn` as early as it can, so that the kernels run while the rest is drawn.
  void draw(const Ui& ui, Transcript* transcript, const std::function<void()>& sliders_drawn);
  static void render();

  // Where the last frame had the image.
  [[nodiscard]] const Area& canvas_area() const { return canvas_area_; }

 private:
  void lay_out(const Ui& ui, const std::function<void()>& sliders_drawn);
  void draw_middle(const Ui& ui, ImVec2 min, ImVec2 max);
  void draw_dialog(const Ui& ui);

  Window& window_;
  float scale_ = 0;
  Area canvas_area_;
  Canvas canvas_;
  ChainStrip chain_strip_;
  StepsColumn steps_column_;
  BoxTable box_table_;
  FileBrowser file_browser_;
  GenerateForm generate_form_;
  SaveForm save_form_;
};

}  // namespace kernelscope::viewer
