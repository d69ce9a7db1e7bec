#include "app/io/codecs/tiff_axes.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/base/fail.hpp"
#include "app/io/channels.hpp"

namespace kernelscope::io {
namespace {

int& along(Position& position, char letter) {
  return letter == 'T' ? position.t : letter == 'Z' ? position.z : position.c;
}

// Returns the axes' lengths, or nothing if the pages do not fill them a whole number of times.
std::optional<Position> number_pages(std::span<const TiffDescription::NamedAxis> axes,
                                     Stack& stack) {
  double described = 1;
  for (const auto& [letter, length] : axes)
    described *= length >= 1 && length == std::floor(length) ? length : 0;
  if (described <= 1 || std::fmod(static_cast<double>(stack.pages.size()), described) != 0)
    return std::nullopt;
  Position lengths{1, 1, 1};
  std::size_t stride = 1;
  for (const auto& [letter, length] : axes) {
    const int count = along(lengths, letter) = static_cast<int>(length);
    for (Page& page : stack.pages)
      along(page.position, letter) = static_cast<int>(page.place / stride % count);
    if (letter == 'C') stack.channel_stride = stride;
    stride *= count;
  }
  for (Page& page : stack.pages) ++page.position.c;
  // Several series of one shape have their channels, but no one time or slice for a frame.
  if (stride == stack.pages.size()) stack.lengths = lengths;
  return lengths;
}

}  // namespace

void place_on_axes(const TiffDescription& description, StackSearch& search) {
  Stack& stack = search.stack;
  const ReadOptions& options = search.options;
  for (std::size_t place = 0; place < stack.pages.size(); ++place) stack.pages[place].place = place;
  const bool wants_one =
      (number_of(options.channel) > 0 || options.is_measured) && options.planes != Planes::frames;
  const std::optional<Position> lengths =
      description.has_several_shapes ? std::nullopt : number_pages(description.axes, stack);
  if (!lengths && wants_one && stack.pages.size() > 1 && has_channels(description.axes)) {
    fail("{}, so its channels cannot be told apart",
         description.has_several_shapes ? "its series differ in their channels, slices or times"
                                        : "its pages do not match its description");
  }
  if (!lengths) return;

  stack.channel_count = lengths->c;
  if (stack.channel_count > 1) stack.all_pages = stack.pages;
  stack.has_chosen_channel = wants_one && stack.channel_count > 1;
  if (stack.has_chosen_channel) {
    require_channel(options.channel, stack.channel_count);
    const int wanted = std::max(number_of(options.channel), 1);
    std::erase_if(stack.pages, [&](const Page& page) { return page.position.c != wanted; });
  }
  if (stack.lengths && (stack.has_chosen_channel || options.is_measured)) {
    std::ranges::sort(stack.pages, {},
                      [](const Page& page) { return std::pair(page.position.t, page.position.z); });
  }
}

}  // namespace kernelscope::io
