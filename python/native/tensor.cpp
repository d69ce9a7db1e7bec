#include "python/native/tensor.hpp"

#include <algorithm>
#include <climits>
#include <map>
#include <utility>

#include "gpu/runtime/text.hpp"

namespace kernelscope::python {
namespace {

Sample sample_named(std::string_view type) {
  using enum Sample;
  static const std::map<std::string_view, Sample> samples{
      {"bool", u8},       {"uint8", u8},    {"int8", i8},    {"uint16", u16}, {"int16", i16},
      {"uint32", u32},    {"int32", i32},   {"uint64", u64}, {"int64", u64},  {"float16", f16},
      {"bfloat16", bf16}, {"float32", f32}, {"float64", f64}};
  return samples.at(type);
}

// Its first byte, and one past its last.
std::pair<const std::byte*, const std::byte*> extent_of(const Tensor& tensor) {
  std::pair<const std::byte*, const std::byte*> ends{tensor.data,
                                                     tensor.data + bytes_of(tensor.sample)};
  const auto stretch = [&](std::int64_t length, std::int64_t stride) {
    (stride < 0 ? ends.first : ends.second) += (length - 1) * stride;
  };
  stretch(tensor.size.height, tensor.row_stride);
  stretch(tensor.size.width, tensor.column_stride);
  stretch(tensor.channels, tensor.channel_stride);
  for (int axis = 0; axis < tensor.axes; ++axis)
    stretch(tensor.lengths[axis], tensor.image_strides[axis]);
  return ends;
}

}  // namespace

Tensor::Tensor(std::string_view type, std::span<const std::int64_t> shape,
               std::span<const std::int64_t> strides)
    : sample(sample_named(type)), is_bool(type == "bool"), is_int64(type == "int64") {
  const auto fitted = [](std::int64_t length) {
    if (length <= INT_MAX) return static_cast<int>(length);
    throw ArgumentError(
        detail::concat("a side or a batch of ", length, " is too long; the most is ", INT_MAX));
  };
  const std::size_t rows = shape.size() - 3;
  size = {fitted(shape[rows + 1]), fitted(shape[rows])};
  channels = fitted(shape[rows + 2]);
  // A stride along an axis of one is never taken, and may be anything.
  channel_stride = channels > 1 ? strides[rows + 2] : bytes_of(sample);
  column_stride = size.width > 1 ? strides[rows + 1] : channels * bytes_of(sample);
  row_stride =
      size.height > 1 ? strides[rows] : std::int64_t{size.width} * channels * bytes_of(sample);
  for (std::size_t axis = rows; axis-- > 0;) {
    images = fitted(images * std::int64_t{fitted(shape[axis])});
    if (shape[axis] <= 1) continue;
    if (axes > 0 && strides[axis] == lengths[axes - 1] * image_strides[axes - 1]) {
      lengths[axes - 1] *= shape[axis];
    } else if (axes == max_axes) {
      throw ArgumentError(detail::concat("the batch has more than ", max_axes,
                                         " axes that lie apart; make the array contiguous"));
    } else {
      lengths[axes] = shape[axis];
      image_strides[axes++] = strides[axis];
    }
  }
  if (axes == 0) lengths[axes++] = 1;
}

std::optional<AnyView> Tensor::as_view(Memory memory) const {
  const std::int64_t bytes = bytes_of(sample);
  if (channel_stride != bytes || column_stride != channels * bytes ||
      row_stride < size.width * column_stride || axes > 1 || image_strides[0] < 0) {
    return std::nullopt;
  }
  AnyView view(size, sample);
  view.data = data;
  view.pitch = row_stride;
  view.memory = memory;
  view.channels = channels == 1 ? Channels::gray : channels == 3 ? Channels::rgb : Channels::rgba;
  view.count = images;
  view.stride = image_strides[0];
  return view;
}

bool Tensor::may_overlap(const Tensor& other) const {
  const auto [first, end] = extent_of(*this);
  const auto [other_first, other_end] = extent_of(other);
  return std::less{}(first, other_end) && std::less{}(other_first, end);
}

}  // namespace kernelscope::python
