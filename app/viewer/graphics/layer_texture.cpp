#include "app/viewer/graphics/layer_texture.hpp"

#include <algorithm>
#include <cstring>

namespace kernelscope::viewer {
namespace {

// CUDA cannot share a texture of three channels, so such a pixel is three texels of one.
struct Format {
  GLint internal = GL_R8UI;
  GLenum type = GL_UNSIGNED_BYTE;
  int texel_bytes = 1;
  int texels_per_pixel = 1;
};

Format format_of(const AnyView& image) {
  if (bytes_of(image.sample) == 2)
    return {GL_R16UI, GL_UNSIGNED_SHORT, 2, channel_count(image.channels)};
  if (image.pixel_bytes() == 4) return {GL_R32UI, GL_UNSIGNED_INT, 4};
  return {.texels_per_pixel = image.pixel_bytes()};
}

void upload(const AnyView& part, GLuint texture) {
  const Format format = format_of(part);
  glBindTexture(GL_TEXTURE_2D, texture);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, static_cast<GLint>(part.pitch / format.texel_bytes));
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, part.size.width * format.texels_per_pixel,
                  part.size.height, GL_RED_INTEGER, format.type, part.data);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

}  // namespace

bool LayerTexture::show(const live::Layer& layer, const Route& route) {
  if (shown_.lock() == layer) return false;
  if (layer->size != shape_.size || layer->pixel_bytes() != shape_.pixel_bytes()) {
    clear();
    shape_ = *layer;
    make_tiles(route.max_side);
  }
  shown_ = layer;  // already, so that a failure is reported once rather than every frame
  for (Tile& tile : tiles_) {
    const AnyView part = layer->crop(tile.held.x, tile.held.y, tile.held.size);
    if (part.memory == Memory::device && route.interop) {
      if (!tile.shared) tile.shared.emplace(tile.texture.name());
      tile.shared->write(static_cast<const std::byte*>(part.data), part.pitch, part.row_bytes(),
                         part.size.height, route.stream);
    } else {
      tile.shared.reset();  // CUDA was promised that it alone writes the texture
      upload(live::on_host(part, staging_, route.stream), tile.texture.name());
    }
  }
  check_gl("filling a texture");
  return true;
}

void LayerTexture::clear() {
  tiles_.clear();
  shown_.reset();
  shape_ = {};
}

void LayerTexture::make_tiles(int max_side) {
  const Format format = format_of(shape_);
  const Size image = shape_.size;
  const int margin = max_side / 64;
  const auto step_along = [&](int length, int most) {
    return length <= most ? length : most - 2 * margin;
  };
  const Size step{step_along(image.width, max_side / format.texels_per_pixel),
                  step_along(image.height, max_side)};
  const auto clipped = [&](int x, int y, int grow) {
    const int left = std::max(x - grow, 0);
    const int top = std::max(y - grow, 0);
    return Area{left,
                top,
                {std::min(x + step.width + grow, image.width) - left,
                 std::min(y + step.height + grow, image.height) - top}};
  };
  for (int y = 0; y < image.height; y += step.height) {
    for (int x = 0; x < image.width; x += step.width) {
      const Size held =
          tiles_.emplace_back(Tile{clipped(x, y, 0), clipped(x, y, margin)}).held.size;
      glTexImage2D(GL_TEXTURE_2D, 0, format.internal, held.width * format.texels_per_pixel,
                   held.height, 0, GL_RED_INTEGER, format.type, nullptr);
    }
  }
}

AnyImage LayerTexture::read_back() const {
  AnyImage whole;
  AnyImage part;
  whole.reshape(shape_);
  const std::ptrdiff_t bytes = shape_.pixel_bytes();
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  for (const Tile& tile : tiles_) {
    part.reshape(whole.view().crop(0, 0, tile.held.size));
    glBindTexture(GL_TEXTURE_2D, tile.texture.name());
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RED_INTEGER, format_of(shape_).type, part.view().row(0));
    for (int y = 0; y < tile.held.size.height; ++y) {
      std::memcpy(whole.view().row(tile.held.y + y) + tile.held.x * bytes, part.view().row(y),
                  part.view().row_bytes());
    }
  }
  check_gl("reading a texture");
  return whole;
}

}  // namespace kernelscope::viewer
