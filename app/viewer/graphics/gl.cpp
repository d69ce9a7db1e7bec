#include "app/viewer/graphics/gl.hpp"

#include <fmt/core.h>

#include <array>
#include <string>

#include "app/base/embedded.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope::viewer {
namespace {

using Log = std::array<char, 2048>;

void attach_shader(GLuint program, GLenum type, const std::string& file,
                   std::string_view more = {}) {
  const std::string source =
      fmt::format("#version 330 core\n{}\n#line 1\n{}{}", embedded_file("shaders/colors.glsl"),
                  embedded_file(file), embedded_file(more));
  const char* text = source.c_str();
  const GLuint shader = glCreateShader(type);
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = GL_FALSE;
  Log log{};
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);
  if (compiled == GL_FALSE) throw Error(fmt::format("{} does not compile: {}", file, log.data()));
}

}  // namespace

GlObject::GlObject(GlKind kind) : kind_(kind) {
  switch (kind) {
    case GlKind::texture:
      glGenTextures(1, &name_);
      break;
    case GlKind::buffer:
      glGenBuffers(1, &name_);
      break;
    case GlKind::framebuffer:
      glGenFramebuffers(1, &name_);
      break;
    case GlKind::vertex_array:
      glGenVertexArrays(1, &name_);
      break;
    case GlKind::program:
      name_ = glCreateProgram();
      break;
  }
}

GlObject::~GlObject() {
  switch (kind_) {
    case GlKind::texture:
      glDeleteTextures(1, &name_);
      break;
    case GlKind::buffer:
      glDeleteBuffers(1, &name_);
      break;
    case GlKind::framebuffer:
      glDeleteFramebuffers(1, &name_);
      break;
    case GlKind::vertex_array:
      glDeleteVertexArrays(1, &name_);
      break;
    case GlKind::program:
      glDeleteProgram(name_);
      break;
  }
}

GlObject make_texture() {
  GlObject texture(GlKind::texture);
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  return texture;
}

GlObject make_program(std::string_view name, std::string_view more) {
  GlObject program(GlKind::program);
  attach_shader(program.name(), GL_VERTEX_SHADER, fmt::format("shaders/{}.vert", name));
  attach_shader(program.name(), GL_FRAGMENT_SHADER, fmt::format("shaders/{}.frag", name), more);
  glLinkProgram(program.name());
  GLint linked = GL_FALSE;
  glGetProgramiv(program.name(), GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    Log log{};
    glGetProgramInfoLog(program.name(), log.size(), nullptr, log.data());
    throw Error(fmt::format("the {} shaders do not link: {}", name, log.data()));
  }
  return program;
}

void check_gl(std::string_view doing) {
  const GLenum error = glGetError();
  if (error == GL_OUT_OF_MEMORY) {
    throw Error(fmt::format("the display ran out of memory while {}; try a smaller image", doing));
  }
  if (error != GL_NO_ERROR) throw Error(fmt::format("OpenGL error {:#x} while {}", error, doing));
}

}  // namespace kernelscope::viewer
