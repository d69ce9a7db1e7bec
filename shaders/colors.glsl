// Colours that the shaders share. This is put before each of them.

// The same bytes as id_color in app/io/output/overlay.hpp.
vec3 id_color(uint id) {
  uint hash = id * 0x9E3779B9u;
  uint hue = ((hash >> 16) * 1536u) >> 16;
  uint low = 48u + ((hash >> 8) & 63u);
  uvec3 at = (hue + uvec3(0u, 1024u, 512u)) % 1536u;
  ivec3 away = ivec3(min(at, 1536u - at));
  uvec3 level = uvec3(clamp(512 - away, 0, 256));
  return vec3(low + (((245u - low) * level) >> 8)) / 255.0;
}

// Black through violet and orange to pale yellow.
vec3 heat_color(float t) {
  vec3 color = mix(vec3(0.0, 0.0, 0.02), vec3(0.36, 0.10, 0.50), smoothstep(0.0, 0.35, t));
  color = mix(color, vec3(0.95, 0.42, 0.20), smoothstep(0.25, 0.7, t));
  return mix(color, vec3(1.0, 0.98, 0.75), smoothstep(0.6, 1.0, t));
}
