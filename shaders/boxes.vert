// One box an instance: a frame of ten vertices just outside its pixels.
layout(location = 0) in uint id;
layout(location = 1) in ivec4 corners;  // inclusive

uniform ivec2 origin;
uniform vec2 origin_fraction;
uniform float stride;
uniform vec2 canvas;
uniform float thickness;
uniform uvec2 isolated;

flat out vec4 frame_color;

void main() {
  int corner = (gl_VertexID / 2) % 4;
  bvec2 far_side = bvec2(corner == 1 || corner == 2, corner >= 2);
  ivec2 pixel = ivec2(far_side.x ? corners.z + 1 : corners.x, far_side.y ? corners.w + 1 : corners.y);
  vec2 at = clamp(floor((vec2(pixel - origin) - origin_fraction) / stride + 0.5), vec2(-16.0), canvas + 16.0);
  if (gl_VertexID % 2 == 0) at += (vec2(far_side) * 2.0 - 1.0) * thickness;
  gl_Position = vec4(at / canvas * 2.0 - 1.0, 0.0, 1.0);
  frame_color = vec4(id_color(id), isolated.x == 0u || id == isolated.y ? 1.0 : 0.2);
}
