// Paints a scene into a texture of the canvas's size.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "app/viewer/graphics/layer_texture.hpp"
#include "app/viewer/graphics/recent_median.hpp"
#include "app/viewer/graphics/scene.hpp"

namespace kernelscope::viewer {

class Painter {
 public:
  explicit Painter(const Route& route);

  void paint(const Scene& scene);

  // Its first row is the canvas's top.
  [[nodiscard]] GLuint canvas() const { return canvas_.texture.name(); }
  [[nodiscard]] const Route& route() const { return route_; }
  [[nodiscard]] const LayerTexture& texture(std::size_t slot) const { return textures_.at(slot); }

  // What new pixels lately took to reach their textures. A copy waits while the driver compiles.
  [[nodiscard]] double display_us() const { return display_us_.value(); }

 private:
  struct Target {
    GlObject texture = make_texture();
    GlObject framebuffer{GlKind::framebuffer};

    void resize(Size size) const;
  };

  void fill_textures();
  void paint_sides(const std::function<void(const Side&)>& paint_side) const;
  const GlObject& program_for(const Coat& coat);
  void paint_coat(const Coat& coat);
  void paint_boxes(const std::shared_ptr<const live::Snapshot>& snapshot);
  void set_shared_uniforms(const GlObject& program, int x, int y) const;

  Route route_;
  // With the views.glsl of the operation that it is for, if any.
  std::map<std::optional<Operation>, GlObject> layer_programs_;
  GlObject boxes_program_ = make_program("boxes");
  GlObject no_vertices_{GlKind::vertex_array};
  GlObject box_vertices_{GlKind::vertex_array};
  GlObject box_buffer_{GlKind::buffer};
  // Each side's first coat. Shrinking a large picture is most of the work of painting, and a
  // slider seldom changes it.
  Target backdrop_;
  Target canvas_;
  std::map<std::size_t, LayerTexture> textures_;
  std::weak_ptr<const live::Snapshot> boxes_from_;
  Scene scene_;
  Size timed_size_;
  RecentMedian display_us_;
};

}  // namespace kernelscope::viewer
