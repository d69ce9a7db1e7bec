// Draws results over a picture.
#include "app/io/output/overlay.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>
#include <ranges>
#include <string>
#include <vector>

#include "app/io/id_types.hpp"
#include "app/io/spread.hpp"

namespace kernelscope::io {
namespace {

// Digits of 5x7 dots, a row to a byte.
constexpr Size digit_size = {5, 7};
constexpr std::array<std::array<std::uint8_t, 7>, 10> digits = {{
    {0x0E, 0x11, 0x11, 0x11, 0x11, 0x11, 0x0E},
    {0x04, 0x0C, 0x04, 0x04, 0x04, 0x04, 0x0E},
    {0x0E, 0x11, 0x01, 0x02, 0x04, 0x08, 0x1F},
    {0x1E, 0x01, 0x01, 0x0E, 0x01, 0x01, 0x1E},
    {0x02, 0x06, 0x0A, 0x12, 0x1F, 0x02, 0x02},
    {0x1F, 0x10, 0x1E, 0x01, 0x01, 0x11, 0x0E},
    {0x06, 0x08, 0x10, 0x1E, 0x11, 0x11, 0x0E},
    {0x1F, 0x01, 0x02, 0x04, 0x08, 0x08, 0x08},
    {0x0E, 0x11, 0x11, 0x0E, 0x11, 0x11, 0x0E},
    {0x0E, 0x11, 0x11, 0x0F, 0x01, 0x02, 0x0C},
}};

void check_canvas(const Picture& canvas, Size size) {
  if (canvas.channels != Channels::rgb || canvas.size != size) {
    throw ArgumentError("an overlay needs an RGB canvas of its own size");
  }
}

// From 0 to 256.
int weight_of(float opacity) {
  return static_cast<int>(std::lround(std::clamp(opacity, 0.0F, 1.0F) * 256));
}

void blend(std::uint8_t* row, std::size_t x, Color color, int weight) {
  std::uint8_t* channel = row + 3 * x;
  for (const int value : {color.r, color.g, color.b}) {
    *channel = (value * weight + *channel * (256 - weight) + 128) >> 8;
    ++channel;
  }
}

void fill(Picture& canvas, int left, int top, Size size, Color color) {
  const int right = std::min(left + size.width, canvas.size.width);
  const int bottom = std::min(top + size.height, canvas.size.height);
  for (int y = std::max(top, 0); y < bottom; ++y) {
    for (int x = std::max(left, 0); x < right; ++x) blend(canvas.row(y), x, color, 256);
  }
}

template <class Id>
bool on_outline(HostView<const Id> ids, int x, int y) {
  const Id* row = ids.row(y);
  return (x > 0 && row[x - 1] != row[x]) || (x + 1 < ids.width && row[x + 1] != row[x]) ||
         (y > 0 && ids.row(y - 1)[x] != row[x]) ||
         (y + 1 < ids.height && ids.row(y + 1)[x] != row[x]);
}

struct Bar {
  int left;
  int top;
  Size size;
};

// The sides of a box's frame.
std::array<Bar, 4> bars_of(const Box& box, int thickness) {
  const Size across = {box.width(), std::min(thickness, box.height())};
  const Size down = {std::min(thickness, box.width()), box.height()};
  return {{{box.x0, box.y0, across},
           {box.x0, box.y1 + 1 - across.height, across},
           {box.x0, box.y0, down},
           {box.x1 + 1 - down.width, box.y0, down}}};
}

// The places along a line that are not painted yet. Each painted one leads on to a later one.
class Gaps {
 public:
  explicit Gaps(int length) : next_(length + 1) { std::iota(next_.begin(), next_.end(), 0); }

  int first_from(int place) {
    for (; next_[place] != place; place = next_[place]) next_[place] = next_[next_[place]];
    return place;
  }
  void close(int place) { next_[place] = place + 1; }

 private:
  std::vector<int> next_;
};

// The same pixels as drawing the frames in order, but the last comes first and no pixel is painted
// twice. Ids that are scattered over the image each have a frame as long as its border.
void draw_frames_once(Picture& canvas, std::span<const Box> boxes, int thickness) {
  const auto [width, height] = canvas.size;
  std::vector<Gaps> rows(height, Gaps(width));
  std::vector<Gaps> columns(width, Gaps(height));
  for (const Box& box : std::views::reverse(boxes)) {
    const auto paint = [&, color = id_color(box.id)](int x, int y) {
      blend(canvas.row(y), x, color, 256);
      rows[y].close(x);
      columns[x].close(y);
    };
    for (const Bar& bar : bars_of(box, thickness)) {
      const int left = std::clamp(bar.left, 0, width);
      const int top = std::clamp(bar.top, 0, height);
      const int right = std::clamp(bar.left + bar.size.width, left, width);
      const int bottom = std::clamp(bar.top + bar.size.height, top, height);
      const bool by_rows = bar.size.width >= bar.size.height;
      for (int y = top; by_rows && y < bottom; ++y) {
        for (int x = left; (x = rows[y].first_from(x)) < right;) paint(x, y);
      }
      for (int x = left; !by_rows && x < right; ++x) {
        for (int y = top; (y = columns[x].first_from(y)) < bottom;) paint(x, y);
      }
    }
  }
}

Size tag_size(std::size_t digit_count, int scale) {
  return {(static_cast<int>(digit_count) * (digit_size.width + 1) + 1) * scale,
          (digit_size.height + 2) * scale};
}

// Above the box, or else below it, or else inside it.
void draw_tag(Picture& canvas, const Box& box, int scale) {
  const std::string text = std::to_string(box.id);
  const int advance = (digit_size.width + 1) * scale;
  const Size tag = tag_size(text.size(), scale);
  int top = box.y0 - tag.height;
  if (top < 0) top = box.y1 + tag.height < canvas.size.height ? box.y1 + 1 : box.y0;
  int left = std::min(box.x0, canvas.size.width - tag.width);
  if (left < 0 || top + tag.height > canvas.size.height) return;  // part of a number would mislead

  const Color color = id_color(box.id);
  const bool dark = 3 * color.r + 6 * color.g + color.b < 1200;
  const Color ink = dark ? Color{255, 255, 255} : Color{0, 0, 0};
  fill(canvas, left, top, tag, color);
  for (const char digit : text) {
    for (int y = 0; y < digit_size.height; ++y) {
      for (int x = 0; x < digit_size.width; ++x) {
        if ((digits[digit - '0'][y] & (0x10 >> x)) == 0) continue;
        fill(canvas, left + (x + 1) * scale, top + (y + 1) * scale, {scale, scale}, ink);
      }
    }
    left += advance;
  }
}

int line_scale(Size canvas) { return 1 + std::min(canvas.width, canvas.height) / 1000; }

}  // namespace

Picture make_canvas(const AnyView& given) {
  const Picture stretched =
      given.sample == Sample::u8 ? Picture() : mapped(given, mapping_of(spread_of(given).shown()));
  const HostColorView picture =
      (given.sample == Sample::u8 ? given : stretched.view()).picture<Memory::host>();
  Picture canvas;
  canvas.reshape(picture.size(), Channels::rgb);
  const int step = channel_count(picture.channels);
  const bool blue_first = picture.channels == Channels::bgr || picture.channels == Channels::bgra;
  const int green = step == 1 ? 0 : 1;
  const int red = blue_first ? 2 : 0;
  const int blue = 2 * green - red;
  for (int y = 0; y < picture.height; ++y) {
    const std::uint8_t* in = picture.row(y);
    std::uint8_t* out = canvas.row(y);
    for (int x = 0; x < picture.width; ++x, in += step, out += 3) {
      out[0] = in[red];
      out[1] = in[green];
      out[2] = in[blue];
    }
  }
  return canvas;
}

Picture make_canvas(Size size) {
  Picture canvas;
  canvas.reshape(size, Channels::rgb);
  std::memset(canvas.pixels.data(), 0, canvas.pixels.size());
  return canvas;
}

void draw_edges(Picture& canvas, HostView<const std::uint8_t> edges, float opacity, Color color) {
  check_canvas(canvas, edges.size());
  const int weight = weight_of(opacity);
  for (int y = 0; y < edges.height; ++y) {
    for (int x = 0; x < edges.width; ++x) {
      if (edges.row(y)[x] != 0) blend(canvas.row(y), x, color, weight);
    }
  }
}

void draw_mask(Picture& canvas, HostIdView ids, const MaskStyle& style) {
  check_canvas(canvas, ids.size());
  const int weight = weight_of(style.opacity);
  visit_ids(ids, [&](auto typed) {
    for (int y = 0; y < typed.height; ++y) {
      for (int x = 0; x < typed.width; ++x) {
        const std::int64_t id = +typed.row(y)[x];
        if (id < 0 || id == style.background || (style.only && id != style.only)) continue;
        if (style.outline && !on_outline(typed, x, y)) continue;
        if (style.among && !std::ranges::binary_search(*style.among, id)) continue;
        blend(canvas.row(y), x, id_color(id), weight);
      }
    }
  });
}

void draw_tags(Picture& canvas, std::span<const Box> boxes) {
  check_canvas(canvas, canvas.size);
  const int scale = line_scale(canvas.size);
  std::int64_t tag_pixels = 0;
  for (const Box& box : boxes)
    tag_pixels += tag_size(std::to_string(box.id).size(), scale).pixels();
  // More tags would hide the picture and each other.
  if (tag_pixels > canvas.size.pixels()) return;
  for (const Box& box : boxes) draw_tag(canvas, box, scale);
}

void draw_boxes(Picture& canvas, std::span<const Box> boxes, bool with_ids) {
  check_canvas(canvas, canvas.size);
  const int scale = line_scale(canvas.size);
  std::int64_t frame_pixels = 0;
  for (const Box& box : boxes) {
    for (const Bar& bar : bars_of(box, scale)) frame_pixels += bar.size.pixels();
  }
  if (with_ids) draw_tags(canvas, boxes);
  // Last, so that no tag hides where a box ends.
  constexpr int cheap_overdraw = 8;
  if (frame_pixels > cheap_overdraw * canvas.size.pixels())
    return draw_frames_once(canvas, boxes, scale);
  for (const Box& box : boxes) {
    for (const Bar& bar : bars_of(box, scale))
      fill(canvas, bar.left, bar.top, bar.size, id_color(box.id));
  }
}

}  // namespace kernelscope::io
