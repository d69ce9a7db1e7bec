// The colours of the cells in views.cu.
const int basins = 1;
const uint at_peak = 0x80008000u;

uint cell_weight(uint cell) { return cell_view != basins && cell == at_peak ? 1u : 0u; }

vec4 cell_color(uint cell) {
  if (cell == 0u) discard;
  ivec2 way = ivec2(cell & 0xFFFFu, cell >> 16) - 0x8000;
  if (cell_view == basins) {
    ivec2 peak = pixel_at(vec2(0.0)) + way;
    return vec4(id_color(uint(peak.x) * 40503u + uint(peak.y) * 9973u), tint.a);
  }
  // A peak is a dot of a few canvas pixels at any zoom.
  if (length(vec2(way)) <= 2.0 * stride) return vec4(1.0, 0.85, 0.35, 1.0);
  return vec4(0.36, 0.10, 0.50, 0.6 * tint.a);
}
