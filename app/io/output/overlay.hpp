// Draws results over a picture, on the host.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "app/io/image.hpp"
#include "kernelscope/kernelscope.hpp"

namespace kernelscope::io {

struct Color {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;

  friend constexpr bool operator==(Color, Color) = default;
};

inline constexpr Color edge_color = {64, 255, 128};

// A bright colour for any id; consecutive ids are a golden angle apart in hue. It uses only
// 32-bit integer arithmetic, so that a shader can give the same bytes.
constexpr Color id_color(std::uint32_t id) {
  const std::uint32_t hash = id * 0x9E3779B9U;
  const std::uint32_t hue = ((hash >> 16U) * 1536U) >> 16U;  // six ramps of 256 steps
  const std::uint32_t low = 48U + ((hash >> 8U) & 63U);
  const auto channel = [&](std::uint32_t turn) {
    const std::uint32_t at = (hue + turn) % 1536U;
    const std::uint32_t away = at < 768U ? at : 1536U - at;  // from the channel's own hue
    const std::uint32_t level = away >= 512U ? 0U : away <= 256U ? 256U : 512U - away;
    return static_cast<std::uint8_t>(low + (((245U - low) * level) >> 8U));
  };
  return {channel(0U), channel(1024U), channel(512U)};
}

// RGB pictures to draw on: a copy of any host picture, or black. A deep one is stretched as the
// window would show it.
Picture make_canvas(const AnyView& given);
Picture make_canvas(Size size);

// What is drawn has the canvas's size.
void draw_edges(Picture& canvas, HostView<const std::uint8_t> edges, float opacity = 1,
                Color color = edge_color);

struct MaskStyle {
  float opacity = 1;
  bool outline = false;  // only pixels with another id to the left, right, above or below
  std::optional<std::uint32_t> background = 0;
  std::optional<std::uint32_t> only = {};                    // draw this id alone
  std::optional<std::span<const std::uint32_t>> among = {};  // or only these, which rise
};

void draw_mask(Picture& canvas, HostIdView ids, const MaskStyle& style = {});

// A rectangle on each box's outermost pixels, in its id's colour, with the id on a tag. There are
// no tags where together they would have more pixels than the canvas.
void draw_boxes(Picture& canvas, std::span<const Box> boxes, bool with_ids = true);

// Those tags alone.
void draw_tags(Picture& canvas, std::span<const Box> boxes);

}  // namespace kernelscope::io
