#include "app/serve/patcher.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "app/io/codecs/encoders.hpp"

namespace kernelscope::serve {
namespace {

constexpr int channels = 3;
constexpr int strip_height = 32;
// A change of the canvas that is no larger, such as a tooltip, is sent exactly at once.
constexpr std::int64_t most_exact_pixels = 40'000;
// A larger one is shrunk to this, and its quality follows its size in bytes.
constexpr std::int64_t most_rough_pixels = 600'000;
constexpr std::size_t rough_bytes = 40'000;
constexpr std::size_t refining_bytes = 96'000;

int right_of(const Area& area) { return area.x + area.size.width; }
int bottom_of(const Area& area) { return area.y + area.size.height; }

Area between(int left, int top, int right, int bottom) {
  return {left, top, {std::max(right - left, 0), std::max(bottom - top, 0)}};
}

Area around(const Area& a, const Area& b) {
  if (a.size.pixels() == 0 || b.size.pixels() == 0) return a.size.pixels() == 0 ? b : a;
  return between(std::min(a.x, b.x), std::min(a.y, b.y), std::max(right_of(a), right_of(b)),
                 std::max(bottom_of(a), bottom_of(b)));
}

const std::uint8_t* pixel_at(const io::Picture& picture, int x, int y) {
  return picture.pixels.data() + (std::int64_t{y} * picture.size.width + x) * channels;
}

// What changed in one row of the area.
Area changed_span(const io::Picture* before, const io::Picture& now, const Area& area, int y) {
  if (before == nullptr) return {area.x, y, {area.size.width, 1}};
  const std::uint8_t* old_row = pixel_at(*before, area.x, y);
  const std::uint8_t* new_row = pixel_at(now, area.x, y);
  int first = 0;
  int end = area.size.width * channels;
  if (std::memcmp(old_row, new_row, end) == 0) return {};
  while (old_row[first] == new_row[first]) ++first;
  while (old_row[end - 1] == new_row[end - 1]) --end;
  return between(area.x + first / channels, y, area.x + (end - 1) / channels + 1, y + 1);
}

std::vector<Area> changed_strips(const io::Picture* before, const io::Picture& now,
                                 const Area& area) {
  std::vector<Area> strips;
  for (int top = area.y; top < bottom_of(area); top += strip_height) {
    Area strip;
    for (int y = top; y < std::min(top + strip_height, bottom_of(area)); ++y)
      strip = around(strip, changed_span(before, now, area, y));
    if (strip.size.pixels() > 0) strips.push_back(strip);
  }
  return strips;
}

Patch exact_patch(const io::Picture& picture, const Area& area) {
  return {area,
          io::png_of({pixel_at(picture, area.x, area.y), area.size, picture.pitch(), channels})};
}

// Each pixel is the mean of a square of that side.
io::Picture shrunk(const io::Picture& picture, const Area& area, int side) {
  io::Picture small;
  small.reshape({(area.size.width + side - 1) / side, (area.size.height + side - 1) / side},
                Channels::rgb);
  const int row_bytes = area.size.width * channels;
  const int share = 65536 / (side * side);
  std::vector<std::uint16_t> sums(small.pitch() * side);
  for (int y = 0; y < small.size.height; ++y) {
    std::ranges::fill(sums, 0);
    for (int row = y * side; row < (y + 1) * side; ++row) {
      const auto* in = pixel_at(picture, area.x, area.y + std::min(row, area.size.height - 1));
      for (int i = 0; i < row_bytes; ++i) sums[i] += in[i];
    }
    // The last row and the last column fill up their squares.
    for (std::size_t i = row_bytes; i < sums.size(); ++i) sums[i] = sums[i - channels];
    std::uint8_t* out = small.row(y);
    for (int x = 0; x < small.size.width; ++x) {
      for (int channel = 0; channel < channels; ++channel) {
        int sum = 0;
        for (int column = x * side; column < (x + 1) * side; ++column)
          sum += sums[column * channels + channel];
        *out++ = static_cast<std::uint8_t>((sum * share + 32768) >> 16);
      }
    }
  }
  return small;
}

void append_number(std::string& bytes, std::uint32_t number) {
  bytes += io::text_of(&number, sizeof number);
}

}  // namespace

std::vector<Patch> Patcher::advance(const Frame& frame, bool with_panels) {
  latest_ = frame;
  const io::Picture& now = *frame.picture;
  const bool is_new = page_.size != now.size;
  if (is_new) {
    page_.reshape(now.size, Channels::rgb);
    rough_ = {};
  }
  const io::Picture* const before = is_new ? nullptr : &page_;
  const auto [width, height] = size();
  const int left = std::clamp(frame.canvas.x, 0, width);
  const int top = std::clamp(frame.canvas.y, 0, height);
  const int right = std::clamp(right_of(frame.canvas), left, width);
  const int bottom = std::clamp(bottom_of(frame.canvas), top, height);

  std::vector<Patch> patches;
  std::vector<Area> strips = changed_strips(before, now, between(left, top, right, bottom));
  Area all;
  std::int64_t pixels = 0;
  for (const Area& strip : strips) {
    all = around(all, strip);
    pixels += strip.size.pixels();
  }
  if (pixels > most_exact_pixels) {
    patches.push_back(rough_patch(all));
    strips.clear();
  }
  is_behind_ = !with_panels && !is_new && rough_.size.pixels() > 0;
  for (const Area& panel :
       {between(0, 0, width, top), between(0, top, left, bottom),
        between(right, top, width, bottom), between(0, bottom, width, height)}) {
    const bool is_pointed_at =
        frame.pointer.size.pixels() > 0 && around(panel, frame.pointer) == panel;
    if (is_behind_ && !is_pointed_at) continue;
    for (const Area& strip : changed_strips(before, now, panel)) strips.push_back(strip);
  }
  for (const Area& strip : strips) patches.push_back(changes_patch(strip, is_new));
  return patches;
}

void Patcher::mark_sent(const Area& area) {
  for (int y = area.y; y < bottom_of(area); ++y) {
    std::copy_n(pixel_at(*latest_.picture, area.x, y), area.size.width * channels,
                page_.row(y) + std::ptrdiff_t{area.x} * channels);
  }
}

// A few digits that change among other words then cost only their own pixels.
Patch Patcher::changes_patch(const Area& area, bool is_new) {
  std::vector<std::uint32_t> changes(area.size.pixels());
  auto out = changes.begin();
  for (int y = area.y; y < bottom_of(area); ++y) {
    for (int x = area.x; x < right_of(area); ++x, ++out) {
      const std::uint8_t* now = pixel_at(*latest_.picture, x, y);
      if (is_new || std::memcmp(now, pixel_at(page_, x, y), channels) != 0)
        *out = io::id_of_color(now[0], now[1], now[2]) | 0xFF000000U;
    }
  }
  mark_sent(area);
  return {area,
          io::png_of({changes.data(), area.size, area.size.width * sizeof(std::uint32_t), 4})};
}

Patch Patcher::rough_patch(const Area& area) {
  int side = 1;
  while (area.size.pixels() > most_rough_pixels * side * side) ++side;
  const io::Picture small = shrunk(*latest_.picture, area, side);
  Patch patch{area,
              io::jpeg_of({small.pixels.data(), small.size, small.pitch(), channels}, quality_),
              true};
  quality_ = std::clamp(quality_ + (patch.file.size() > rough_bytes ? -10 : 2), 20, 80);
  rough_ = around(rough_, area);
  mark_sent(area);
  return patch;
}

std::vector<Patch> Patcher::refine() {
  std::vector<Patch> patches;
  if (is_behind_) patches = advance(latest_);
  for (std::size_t bytes = 0; is_rough() && bytes < refining_bytes;) {
    const int end = std::min(rough_.y + strip_height, bottom_of(rough_));
    patches.push_back(exact_patch(page_, between(rough_.x, rough_.y, right_of(rough_), end)));
    bytes += patches.back().file.size();
    rough_ = between(rough_.x, end, right_of(rough_), bottom_of(rough_));
  }
  return patches;
}

std::string packed(Size frame, const std::vector<Patch>& patches) {
  std::string bytes;
  for (const int side : {frame.width, frame.height}) append_number(bytes, side);
  for (const auto& [area, file, is_rough] : patches) {
    for (const int number : {area.x, area.y, area.size.width, area.size.height})
      append_number(bytes, number);
    append_number(bytes, file.size());
    bytes += file;
  }
  return bytes;
}

}  // namespace kernelscope::serve
