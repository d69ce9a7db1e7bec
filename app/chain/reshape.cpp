#include "app/chain/reshape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <random>

#include "app/io/id_types.hpp"

namespace kernelscope {

AnyImage tiled(const AnyView& image, Size size) {
  AnyView shape = image;
  shape.size = size;
  AnyImage result;
  const std::size_t row_bytes = result.reshape(shape).row_bytes();
  for (int y = 0; y < size.height; ++y) {
    for (std::size_t at = 0; at < row_bytes; at += image.row_bytes()) {
      std::memcpy(result.view().row(y) + at, image.row(y % image.size.height),
                  std::min(image.row_bytes(), row_bytes - at));
    }
  }
  return result;
}

AnyImage stacked(int count, const std::function<AnyImage(int)>& make) {
  AnyImage first = make(0);
  if (count == 1) return first;
  AnyView shape = first.view();
  shape.count = count;
  AnyImage batch;
  copy_pixels(first.view(), batch.reshape(shape).image(0));
  for (int i = 1; i < count; ++i) copy_pixels(make(i).view(), batch.view().image(i));
  return batch;
}

Size size_at_width(Size size, int width) {
  const std::int64_t height = (std::int64_t{size.height} * width + size.width / 2) / size.width;
  return {width, static_cast<int>(std::clamp<std::int64_t>(height, 1, INT32_MAX))};
}

AnyImage enlarged(const AnyView& image, Size size) {
  AnyView shape = image;
  shape.size = size;
  AnyImage result;
  const std::int64_t bytes = result.reshape(shape).pixel_bytes();
  for (int y = 0; y < size.height; ++y) {
    const std::uint8_t* from =
        image.row(static_cast<int>(std::int64_t{y} * image.size.height / size.height));
    for (std::int64_t x = 0; x < size.width; ++x) {
      std::memcpy(result.view().row(y) + x * bytes,
                  from + x * image.size.width / size.width * bytes, bytes);
    }
  }
  return result;
}

Box enlarged(const Box& box, Size from, Size to) {
  const auto first_copy = [](std::int64_t at, int old_length, int length) {
    return static_cast<int>((at * length + old_length - 1) / old_length);
  };
  return {box.id,
          first_copy(box.x0, from.width, to.width),
          first_copy(box.y0, from.height, to.height),
          first_copy(box.x1 + std::int64_t{1}, from.width, to.width) - 1,
          first_copy(box.y1 + std::int64_t{1}, from.height, to.height) - 1,
          box.area};
}

AnyImage deepened(const AnyView& pictures) {
  AnyView shape = pictures;
  shape.sample = Sample::u16;
  AnyImage deep;
  deep.reshape(shape);
  std::minstd_rand noise;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same picture every time
  for (int image = 0; image < pictures.count; ++image) {
    for (int y = 0; y < pictures.size.height; ++y) {
      const std::uint8_t* const row = pictures.image(image).row(y);
      std::transform(row, row + pictures.row_bytes(),
                     deep.view().image(image).view<std::uint16_t, Memory::host>().row(y),
                     [&](std::uint8_t high) { return high << 8 | (noise() & 0xff); });
    }
  }
  return deep;
}

AnyImage with_id_width(const AnyView& ids, int bytes) {
  if (ids.count > 1)
    return stacked(ids.count, [&](int i) { return with_id_width(ids.image(i), bytes); });
  AnyView shape = ids;
  shape.sample = integer_sample(bytes);
  AnyImage result;
  result.reshape(shape);
  io::visit_ids(ids.ids<Memory::host>(), [&](auto source) {
    for (int y = 0; y < source.height; ++y) {
      for (int x = 0; x < source.width; ++x) {
        const std::int64_t id = std::max<std::int64_t>(source.row(y)[x], 0);
        if (id >> (8 * bytes) != 0) {
          throw ArgumentError(fmt::format("the id {} does not fit {} bits", id, 8 * bytes));
        }
        // Every host of CUDA is little-endian.
        std::memcpy(result.view().row(y) + std::ptrdiff_t{x} * bytes, &id, bytes);
      }
    }
  });
  return result;
}

}  // namespace kernelscope
