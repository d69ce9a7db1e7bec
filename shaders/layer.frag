// Draws one tile of one layer, whose texture holds the kernels' own bytes.
// The canvas's first row is its top.

// As in app/viewer/graphics/scene.hpp.
const int picture = 0, peaks = 1, cells = 2, marks = 3, ids = 4, black = 5, plain_ids = 6,
          distances = 7;

uniform usampler2D pixels;
uniform int pixel_bytes;  // a pixel of 3 or 6 bytes is three texels
uniform vec2 contrast;  // a picture's value at black, and how far above that white is
uniform int look;

// Positions are in the texture's pixels. The origin is split so that a float can hold any.
uniform ivec2 origin;
uniform vec2 origin_fraction;
uniform float stride;  // image pixels to a canvas pixel
uniform ivec2 last;
uniform ivec4 owned;  // this tile draws from .xy up to .zw; the rest is its neighbours'

uniform vec4 tint;  // alpha is the opacity
uniform uint sign_bit;  // of an id, or 0
uniform uvec2 background;  // whether there is one, and the id
uniform uvec2 isolated;
uniform float outline;  // in canvas pixels; 0 fills
uniform float cuts;  // the width of the lines between touching ids, in canvas pixels, or 0
uniform float contours;  // the distance from one line to the next

out vec4 color;

// An operation's views.glsl follows this file and defines the two functions, for that view of its.
uniform int cell_view;
uniform int constants[8];  // from its description
uint cell_weight(uint cell);
vec4 cell_color(uint cell);

ivec2 pixel_at(vec2 offset) {
  return origin + ivec2(floor(origin_fraction + (gl_FragCoord.xy + offset) * stride));
}

uint fetch(ivec2 at) { return texelFetch(pixels, clamp(at, ivec2(0), last), 0).r; }

vec3 picture_at(ivec2 at) {
  if (pixel_bytes <= 2) return vec3(fetch(at));
  if (pixel_bytes == 4) return vec3((uvec3(fetch(at)) >> uvec3(0, 8, 16)) & 255u);
  at = clamp(at, ivec2(0), last) * ivec2(3, 1);
  return vec3(texelFetch(pixels, at, 0).r, texelFetch(pixels, at + ivec2(1, 0), 0).r,
              texelFetch(pixels, at + ivec2(2, 0), 0).r);
}

vec3 mean_picture() {
  int samples = stride == 1.0 || stride < 0.25 ? 1 : clamp(int(ceil(stride)), 2, 4);
  vec3 sum = vec3(0.0);
  for (int j = 0; j < samples; ++j) {
    for (int i = 0; i < samples; ++i) {
      vec3 value = picture_at(pixel_at((vec2(i, j) + 0.5) / float(samples) - 0.5));
      sum += clamp(value - contrast.x, 0.0, contrast.y);
    }
  }
  return sum / (contrast.y * float(samples * samples));
}

bool is_object(uint id) {
  return (id & sign_bit) == 0u && !(background.x != 0u && id == background.y) &&
         (isolated.x == 0u || id == isolated.y);
}

// How much a value deserves to be seen.
uint weight(uint value) {
  if (look == ids || look == plain_ids) return is_object(value) ? 1u : 0u;
  return cell_weight(value);
}

// Of all the pixels under this one, so that a line one pixel wide survives any zoom.
uint weightiest(ivec2 centre) {
  uint best = fetch(centre);
  if (stride <= 1.0) return best;
  ivec2 first = max(pixel_at(vec2(-0.5)), 0);
  ivec2 end = min(pixel_at(vec2(0.5)), last + 1);
  // The image's last pixels may lie under a canvas pixel whose centre is outside it.
  ivec2 next = pixel_at(vec2(1.0));
  if (next.x > last.x) end.x = last.x + 1;
  if (next.y > last.y) end.y = last.y + 1;
  first *= ivec2(greaterThanEqual(pixel_at(vec2(-1.0)), ivec2(0)));
  if (look == marks || look == peaks) {  // the common case, with nothing to weigh
    for (int y = first.y; y < end.y && best < 255u; ++y) {
      for (int x = first.x; x < end.x; ++x) best = max(best, texelFetch(pixels, ivec2(x, y), 0).r);
    }
    return best;
  }
  for (int y = first.y; y < end.y; ++y) {
    for (int x = first.x; x < end.x; ++x) {
      uint value = texelFetch(pixels, ivec2(x, y), 0).r;
      if (weight(value) > weight(best)) best = value;
    }
  }
  return best;
}

// Whether two objects touch on the way to the pixel under that offset.
bool is_cut(vec2 offset) {
  ivec2 at = pixel_at(vec2(0.0));
  ivec2 end = pixel_at(offset);
  for (uint id = fetch(at); at != end;) {
    at += sign(end - at);
    uint next = fetch(at);
    if (next != id && id != 0u && next != 0u) return true;
    id = next;
  }
  return false;
}

vec4 id_look(uint id) {
  if (!is_object(id)) discard;
  if (cuts > 0.0 && (is_cut(vec2(cuts, 0.0)) || is_cut(vec2(0.0, cuts)))) return vec4(1.0);
  if (outline > 0.0 && fetch(pixel_at(vec2(outline, 0.0))) == id &&
      fetch(pixel_at(vec2(-outline, 0.0))) == id && fetch(pixel_at(vec2(0.0, outline))) == id &&
      fetch(pixel_at(vec2(0.0, -outline))) == id) {
    discard;
  }
  return vec4(id_color(id), tint.a);
}

float distance_at(vec2 offset) { return min(uintBitsToFloat(fetch(pixel_at(offset))), 1e6); }

// The colours need no greatest distance, so they hold still while a slider moves. A line runs where
// the next pixel is in another band.
vec3 distance_look() {
  float here = distance_at(vec2(0.0));
  if (here == 0.0) return vec3(0.0);
  vec2 next = vec2(distance_at(vec2(1.0, 0.0)), distance_at(vec2(0.0, 1.0)));
  bool is_line = any(notEqual(floor(next / contours), vec2(floor(here / contours))));
  vec3 heat = heat_color(mix(0.2, 1.0, here / (here + 24.0)));
  return is_line ? heat * 0.55 : heat;
}

void main() {
  ivec2 centre = pixel_at(vec2(0.0));
  if (any(lessThan(centre, owned.xy)) || any(greaterThanEqual(centre, owned.zw))) discard;
  if (look == picture || look == black) {
    color = vec4(look == black ? vec3(0.0) : mean_picture() * tint.rgb, 1.0);
    return;
  }
  if (look == distances) {
    color = vec4(distance_look(), 1.0);
    return;
  }
  uint value = weightiest(centre);
  if (look == peaks) {
    color = vec4(vec3(value) / 255.0 * tint.rgb, 1.0);
  } else if (look == marks || look == plain_ids) {
    if (look == marks ? value == 0u : !is_object(value)) discard;
    color = tint;
  } else {
    color = look == ids ? id_look(value) : cell_color(value);
  }
}
