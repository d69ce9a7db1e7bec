// The images in a NumPy array: which axes are frames, rows, columns and channels.
#include <algorithm>
#include <limits>
#include <ranges>
#include <span>

#include "app/base/fail.hpp"
#include "app/io/codecs/decoders.hpp"
#include "app/io/codecs/npy_header.hpp"

namespace kernelscope::io {
namespace {

struct ArrayAxis {
  std::uint64_t length = 1;
  std::uint64_t stride = 0;  // in bytes

  [[nodiscard]] bool could_be_colors() const { return length == 3 || length == 4; }
};

std::vector<ArrayAxis> axes_of(const NpyHeader& header) {
  std::vector<ArrayAxis> axes(header.shape.size());
  std::uint64_t stride = header.element.type.bytes;
  for (std::size_t n = 0; n < axes.size(); ++n) {
    const std::size_t i = header.fortran_order ? n : axes.size() - 1 - n;
    axes[i] = {header.shape[i], stride};
    stride *= header.shape[i];
  }
  return axes;
}

// As in (512, 512, 7), which is how Mask R-CNN and medical volumes keep their planes.
bool is_thin_in_its_last_axis(const std::vector<ArrayAxis>& axes) {
  return axes[2].length <= std::min(axes[0].length, axes[1].length) / 4;
}

struct Array {
  explicit Array(const NpyHeader& header) : frames(axes_of(header)) {
    if (frames.empty()) fail("this .npy holds one number, and no image");
    const auto take_last = [&] {
      const ArrayAxis last = frames.back();
      frames.pop_back();
      return last;
    };
    const auto ends_in_colors = [&] {
      return frames.size() > 2 && frames.back().could_be_colors();
    };
    // Axes of length 1 around the image, such as a batch of one, change nothing in either order.
    while (frames.size() > 2 && frames.back().length == 1) frames.pop_back();
    const bool has_channel_axis = frames.size() < header.shape.size();
    while (frames.size() > (ends_in_colors() ? 3U : 2U) && frames.front().length == 1) {
      frames.erase(frames.begin());
    }
    if (ends_in_colors()) {
      channels = take_last();
    } else if (frames.size() == 3 && !has_channel_axis) {
      last_is_shortest = frames[2].length < std::min(frames[0].length, frames[1].length);
      frames_lie_last = is_thin_in_its_last_axis(frames);
      if (frames_lie_last) std::ranges::rotate(frames, frames.end() - 1);
    }
    columns = take_last();
    if (!frames.empty()) rows = take_last();
  }

  [[nodiscard]] std::uint64_t offset_of(std::uint64_t slice) const {
    std::uint64_t offset = 0;
    for (const ArrayAxis& axis : std::views::reverse(frames)) {
      if (axis.length == 0) fail("the array holds no frame");
      offset += slice % axis.length * axis.stride;
      slice /= axis.length;
    }
    return offset;
  }

  [[nodiscard]] bool has_interleaved_frames() const {
    return !frames.empty() && frames.back().stride < std::max(rows.stride, columns.stride);
  }

  std::vector<ArrayAxis> frames;
  ArrayAxis rows;
  ArrayAxis columns;
  ArrayAxis channels;
  bool last_is_shortest = false;
  bool frames_lie_last = false;
};

// Line by line along whichever of the rows and the columns lie closer together in the file. It
// takes the slices at those offsets from each line, and stacks them in the raster.
void gather_strided(InputFile& source, std::uint64_t start, std::span<const std::uint64_t> offsets,
                    const Array& array, StoredRaster& raster) {
  const bool by_rows = array.columns.stride <= array.rows.stride;
  const ArrayAxis along = by_rows ? array.columns : array.rows;
  const ArrayAxis across = by_rows ? array.rows : array.columns;
  const std::size_t step = by_rows ? raster.pixel_bytes() : raster.pitch();
  const std::size_t line_step = by_rows ? raster.pitch() : raster.pixel_bytes();
  visit_samples({raster.type.bytes}, [&]<class Sample>(Sample /*type*/) {
    const std::size_t line_bytes =
        (along.length - 1) * along.stride + offsets.back() + sizeof(Sample);
    for (std::size_t channel = 0; channel < array.channels.length; ++channel) {
      for (std::size_t line = 0; line < across.length; ++line) {
        const std::uint64_t first = start + channel * array.channels.stride + line * across.stride;
        source.require(first, line_bytes);
        const char* in = source.peek(first, line_bytes).data();
        for (std::size_t slice = 0; slice < offsets.size(); ++slice) {
          std::uint8_t* out =
              raster.row(slice * array.rows.length) + line * line_step + channel * sizeof(Sample);
          for (std::size_t i = 0; i < along.length; ++i) {
            std::memcpy(out + i * step, in + offsets[slice] + i * along.stride, sizeof(Sample));
          }
        }
      }
    }
  });
}

// Checks the array's size against the file's too, so that no later product can overflow.
std::uint64_t count_slices(InputFile& source, const NpyHeader& header, const Array& array,
                           StackSearch& search) {
  double bytes = header.element.type.bytes;
  for (const std::uint64_t length : header.shape) bytes *= static_cast<double>(length);
  double slices = 1;
  for (const ArrayAxis& axis : array.frames) slices *= static_cast<double>(axis.length);
  // Decoding says what is wrong with a lone image, or with an empty array.
  if (bytes == 0 || (slices == 1 && bytes > static_cast<double>(source.size()))) return 1;
  if (bytes > static_cast<double>(source.size() - header.data_offset)) fail_cut_short();
  if (slices * 4 > std::numeric_limits<int>::max()) fail("{} frames are too many", slices);
  if (source.peek(header.data_offset + static_cast<std::uint64_t>(bytes), 6) == "\x93NUMPY") {
    search.say(further_images_notice);
  }
  return static_cast<std::uint64_t>(slices);
}

bool takes_channels_as_frames(const NpyHeader& header, const Array& array, StackSearch& search) {
  const NpyElement& element = header.element;
  const bool is_mask = search.content == Content::mask;
  const bool is_a_photo =
      !is_mask && array.channels.length == 3 && element.type == SampleType{} && !element.boolean;
  return search.takes_as_frames(is_mask && element.boolean ? Planes::frames : Planes::color,
                                !is_a_photo);
}

}  // namespace

void find_npy_pages(InputFile& source, StackSearch& search) {
  const NpyHeader header(source);
  const Array array(header);
  const std::uint64_t slices = count_slices(source, header, array, search);
  Stack& stack = search.stack;
  const bool has_colors = array.channels.could_be_colors();
  const bool splits = has_colors && takes_channels_as_frames(header, array, search);
  for (std::uint64_t slice = 0; slice < slices; ++slice) {
    Page page{.slice = slice};
    if (array.has_interleaved_frames()) {
      page = {.parts = static_cast<std::uint32_t>(slices),
              .part = static_cast<std::uint32_t>(slice)};
    }
    for (int channel = 0; channel < (splits ? static_cast<int>(array.channels.length) : 1);
         ++channel) {
      if (splits) page.channel = channel;
      stack.pages.push_back(page);
    }
  }
  stack.pages_are_parts = stack.pages.size() > 1;
  stack.frames_lie_last = splits || array.frames_lie_last;
  if (has_colors || slices == 1) return;
  if (array.frames.back().could_be_colors() && !search.takes_as_frames(Planes::frames, true)) {
    stack.pages_per_frame = static_cast<int>(array.frames.back().length);
  } else if (array.frames_lie_last) {
    search.say(
        "its frames are taken along its last axis, which is much the shortest; to take them "
        "along the first, save it as (N, H, W, 1)");
  } else if (array.last_is_shortest) {
    search.say(
        "its frames are taken along its first axis; if they lie along the last, move that axis to "
        "the front");
  }
}

void decode_npy(InputFile& source, StoredRaster& raster, const Page& page) {
  const NpyHeader header(source);
  const Array array(header);
  const NpyElement& element = header.element;
  const auto channels = static_cast<int>(array.channels.length);
  raster.describe({array.columns.length, array.rows.length, channels, element.type},
                  pixels_held(source, 8 * channels * element.type.bytes) / page.parts);
  raster.stack(page.parts);
  const std::uint64_t offset = header.data_offset + array.offset_of(page.slice);
  if (header.fortran_order || array.frames_lie_last) {
    std::vector<std::uint64_t> offsets(page.parts);
    for (std::size_t part = 0; part < page.parts; ++part) offsets[part] = array.offset_of(part);
    gather_strided(source, offset, offsets, array, raster);
  } else {
    source.read(offset, raster.samples.data(), raster.samples.size());
  }
  if (page.channel) keep_channels(raster, *page.channel, 1);
  if (element.big_endian) swap_byte_order(raster);
  widen_half_floats(raster);
  if (element.boolean) {
    // Any byte but 0 is true, and arrays made from Pillow's 1-bit images hold 255.
    std::uint8_t* flags = raster.samples.data();
    std::replace_if(flags, flags + raster.samples.size(), [](auto flag) { return flag > 1; }, 1);
    raster.white = 1;
  }
}

}  // namespace kernelscope::io
