// A layer's bytes in OpenGL, in as many tiles as its size needs.
#pragma once

#include <optional>
#include <vector>

#include "app/chain/crop.hpp"
#include "app/live/layer.hpp"
#include "app/viewer/graphics/gl.hpp"
#include "app/viewer/graphics/interop.hpp"

namespace kernelscope::viewer {

// How pixels reach textures.
struct Route {
  bool interop = false;
  Stream stream = nullptr;
  int max_side = 0;  // of a texture
};

class LayerTexture {
 public:
  struct Tile {
    Area owned;
    Area held;  // with a margin of its neighbours' pixels, so that no seam shows
    GlObject texture = make_texture();
    std::optional<SharedTexture> shared = {};
  };

  // Whether it had to copy anything.
  bool show(const live::Layer& layer, const Route& route);
  void clear();

  [[nodiscard]] const std::vector<Tile>& tiles() const { return tiles_; }
  [[nodiscard]] Size size() const { return shape_.size; }

  // What the tiles hold, put together.
  [[nodiscard]] AnyImage read_back() const;

 private:
  void make_tiles(int max_side);

  std::weak_ptr<const AnyView> shown_;
  AnyView shape_;
  std::vector<Tile> tiles_;
  AnyImage staging_{Allocation::pinned};
};

}  // namespace kernelscope::viewer
