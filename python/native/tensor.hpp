// An array of images with any strides, and how it becomes a view that the library takes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "python/native/place.hpp"

namespace kernelscope::python {

// Its axes are any number that make up the batch, then rows, columns and channels.
struct Tensor {
  // `type` is NumPy's name for it, and the strides are in bytes.
  Tensor(std::string_view type, std::span<const std::int64_t> shape,
         std::span<const std::int64_t> strides);

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE std::byte* at(std::uint32_t image, int x, int y) const {
    std::byte* pixel = data + y * row_stride + x * column_stride;
    for (int axis = 0; axis + 1 < axes; ++axis) {
      pixel += image % lengths[axis] * image_strides[axis];
      image /= lengths[axis];
    }
    return pixel + image * image_strides[axes - 1];
  }

  // Itself, if it lies as the library wants.
  [[nodiscard]] std::optional<AnyView> as_view(Memory memory) const;
  [[nodiscard]] bool may_overlap(const Tensor& other) const;

  static constexpr int max_axes = 12;

  std::byte* data = nullptr;
  Sample sample = Sample::u8;  // u64 for a signed one too
  bool is_bool = false;
  bool is_int64 = false;
  Size size;
  int channels;
  int images = 1;
  std::int64_t row_stride;
  std::int64_t column_stride;
  std::int64_t channel_stride;
  // The batch's axes that could not be merged, the innermost first.
  int axes = 0;
  std::uint32_t lengths[max_axes] = {};
  std::int64_t image_strides[max_axes] = {};
};

// A tensor where it lies, or a packed copy.
struct Staged {
  AnyView view;
  Buffer copy = {};
};

// In copies.cu.
Staged read_pixels(const Tensor& tensor, const Place& place);
// As numbers that the library takes: reals of 16 bits become floats, and integers of 64 doubles.
Staged read_values(const Tensor& tensor, const Place& place);
// Uninitialised, with the tensor's shape.
Staged packed_like(const Tensor& tensor, Sample sample, const Place& place);
// Of at most 32 bits. Every True becomes 1, whatever its byte holds.
Staged read_ids(const Tensor& tensor, const Place& place);
// Scores and wide integers become 0 or 255, and with `in_full` so do booleans.
Staged read_mask(const Tensor& tensor, bool in_full, const Place& place);
// Of 64 bits, in 32. A negative one becomes `background`, and any other that cannot be told from it
// sets the flag.
Staged read_wide_ids(const Tensor& tensor, std::optional<std::uint32_t> background,
                     std::uint32_t* too_wide, const Place& place);

// Room for an output, apart from the input. write_back() is for after the call.
Staged room_for(const Tensor& output, const Tensor& input, const Place& place);
void write_back(const Staged& staged, const Tensor& output, const Place& place);

// For ids that were narrowed to `read`, and then changed. Those that did not change keep their
// bits.
void write_back_wide(const AnyView& read, const Staged& changed, const Tensor& input,
                     const Tensor& output, const Place& place);

// Makes the first figure of each image -1, if the flag is set.
void spoil_counts(std::uint32_t* figures, int each, int images, const std::uint32_t* flag,
                  const Place& place);

}  // namespace kernelscope::python
