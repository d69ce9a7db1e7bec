#include "app/viewer/graphics/painter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>

namespace kernelscope::viewer {
namespace {

GLint uniform(const GlObject& program, const char* name) {
  return glGetUniformLocation(program.name(), name);
}

void set_optional(const GlObject& program, const char* name, std::optional<std::uint32_t> value) {
  glUniform2ui(uniform(program, name), value ? 1 : 0, value.value_or(0));
}

// All that the first coats depend on.
Scene backdrop_of(Scene scene) {
  scene.snapshot.reset();
  for (Side& side : scene.sides) {
    side.coats.resize(1);
    side.boxes.reset();
  }
  return scene;
}

}  // namespace

Painter::Painter(const Route& route) : route_(route) {
  if (route_.max_side == 0) glGetIntegerv(GL_MAX_TEXTURE_SIZE, &route_.max_side);
  glBindVertexArray(box_vertices_.name());
  glBindBuffer(GL_ARRAY_BUFFER, box_buffer_.name());
  glVertexAttribIPointer(0, 1, GL_UNSIGNED_INT, sizeof(Box), nullptr);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
  glVertexAttribIPointer(1, 4, GL_INT, sizeof(Box), reinterpret_cast<void*>(offsetof(Box, x0)));
  for (const GLuint attribute : {0, 1}) {
    glEnableVertexAttribArray(attribute);
    glVertexAttribDivisor(attribute, 1);
  }
  glBindVertexArray(0);
}

void Painter::paint(const Scene& scene) {
  if (scene == scene_ || scene.canvas.pixels() == 0) return;
  if (scene.canvas != scene_.canvas) {
    canvas_.resize(scene.canvas);
    backdrop_.resize(scene.canvas);
  }
  const bool same_backdrop = backdrop_of(scene) == backdrop_of(scene_);
  scene_ = scene;
  fill_textures();

  const auto [width, height] = scene.canvas;
  glViewport(0, 0, width, height);
  glBindFramebuffer(GL_FRAMEBUFFER, backdrop_.framebuffer.name());
  if (!same_backdrop) {
    glClearColor(scene.surround[0], scene.surround[1], scene.surround[2], 1);
    glClear(GL_COLOR_BUFFER_BIT);
    paint_sides([&](const Side& side) { paint_coat(side.coats.front()); });
  }
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas_.framebuffer.name());
  glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  paint_sides([&](const Side& side) {
    for (const Coat& coat : std::span(side.coats).subspan(1)) paint_coat(coat);
    if (side.boxes) paint_boxes(side.boxes);
  });
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glFlush();  // so that it draws while the other panels are laid out
  check_gl("drawing the image");
}

void Painter::Target::resize(Size size) const {
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.width, size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               nullptr);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture.name(), 0);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void Painter::paint_sides(const std::function<void(const Side&)>& paint_side) const {
  glEnable(GL_SCISSOR_TEST);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  for (const Side& side : scene_.sides) {
    glScissor(side.left, 0, side.right - side.left, scene_.canvas.height);
    paint_side(side);
  }
  glDisable(GL_SCISSOR_TEST);
}

void Painter::fill_textures() {
  const Size size = scene_.snapshot->request.image->size();
  const auto is_shown = [&](const auto& slot) {
    return std::ranges::any_of(scene_.sides, [&](const Side& side) {
      return std::ranges::count(side.coats, slot, &Coat::slot) > 0;
    });
  };
  for (auto& [slot, texture] : textures_) {
    if (texture.size() != size && !is_shown(slot)) texture.clear();
  }
  if (std::exchange(timed_size_, size) != size) display_us_.clear();
  const auto start = std::chrono::steady_clock::now();
  bool copied = false;
  for (const Side& side : scene_.sides) {
    for (const Coat& coat : side.coats) copied |= textures_[coat.slot].show(coat.layer, route_);
  }
  const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
  if (copied) display_us_.add(taken.count());
}

// (x, y) is the pixel of the image that the shader counts from.
void Painter::set_shared_uniforms(const GlObject& program, int x, int y) const {
  const double left = std::floor(scene_.left);
  const double top = std::floor(scene_.top);
  glUniform2i(uniform(program, "origin"), static_cast<int>(left) - x, static_cast<int>(top) - y);
  glUniform2f(uniform(program, "origin_fraction"), static_cast<float>(scene_.left - left),
              static_cast<float>(scene_.top - top));
  glUniform1f(uniform(program, "stride"), static_cast<float>(scene_.stride));
  set_optional(program, "isolated", scene_.isolated);
}

const GlObject& Painter::program_for(const Coat& coat) {
  const auto step =
      coat.look == Look::cells ? std::optional(coat.view.step.operation) : std::nullopt;
  if (!layer_programs_.contains(step)) {
    const std::string views =
        step ? fmt::format("gpu/{}/views.glsl", name_of(*step)) : "shaders/no_views.glsl";
    layer_programs_.emplace(step, make_program("layer", views));
  }
  return layer_programs_.at(step);
}

void Painter::paint_coat(const Coat& coat) {
  const GlObject& program = program_for(coat);
  const Settings& settings = scene_.snapshot->request.settings;

  const int bytes = coat.layer->pixel_bytes();
  glUseProgram(program.name());
  glBindVertexArray(no_vertices_.name());
  glUniform1i(uniform(program, "look"), static_cast<int>(coat.look));
  glUniform1i(uniform(program, "pixel_bytes"), bytes);
  glUniform2f(uniform(program, "contrast"), static_cast<float>(coat.contrast.low),
              static_cast<float>(coat.contrast.high - coat.contrast.low));
  glUniform4fv(uniform(program, "tint"), 1, coat.tint.data());
  if (coat.look == Look::cells) {
    const auto derive = presentation_of(coat.view.step.operation).constants;
    const std::vector<int> constants =
        derive != nullptr ? derive(settings[coat.view.step].values) : std::vector<int>();
    glUniform1iv(uniform(program, "constants"), static_cast<GLsizei>(constants.size()),
                 constants.data());
    glUniform1i(uniform(program, "cell_view"), coat.view.index);
  }
  glUniform1ui(uniform(program, "sign_bit"),
               is_signed(coat.layer->sample) ? 1U << (8 * bytes - 1) : 0);
  glUniform1f(uniform(program, "outline"), scene_.outline ? scene_.line_width : 0);
  glUniform1f(uniform(program, "cuts"), coat.marks_cuts ? scene_.line_width : 0);
  glUniform1f(uniform(program, "contours"), static_cast<float>(contour_spacing(scene_.stride)));
  set_optional(program, "background", coat.background);
  for (const LayerTexture::Tile& tile : textures_.at(coat.slot).tiles()) {
    const int x = tile.owned.x - tile.held.x;
    const int y = tile.owned.y - tile.held.y;
    set_shared_uniforms(program, tile.held.x, tile.held.y);
    glUniform2i(uniform(program, "last"), tile.held.size.width - 1, tile.held.size.height - 1);
    glUniform4i(uniform(program, "owned"), x, y, x + tile.owned.size.width,
                y + tile.owned.size.height);
    glBindTexture(GL_TEXTURE_2D, tile.texture.name());
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }
}

void Painter::paint_boxes(const std::shared_ptr<const live::Snapshot>& snapshot) {
  const std::vector<Box>& boxes = snapshot->table.boxes;
  if (boxes_from_.lock() != snapshot) {
    boxes_from_ = snapshot;
    glBindBuffer(GL_ARRAY_BUFFER, box_buffer_.name());
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(boxes.size() * sizeof(Box)), boxes.data(),
                 GL_DYNAMIC_DRAW);
  }
  const GlObject& program = boxes_program_;
  glUseProgram(program.name());
  glBindVertexArray(box_vertices_.name());
  set_shared_uniforms(program, 0, 0);
  glUniform2f(uniform(program, "canvas"), static_cast<float>(scene_.canvas.width),
              static_cast<float>(scene_.canvas.height));
  constexpr std::size_t crowd = 300;
  glUniform1f(uniform(program, "thickness"), boxes.size() > crowd ? 1 : scene_.line_width);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 10, static_cast<GLsizei>(boxes.size()));
}

}  // namespace kernelscope::viewer
