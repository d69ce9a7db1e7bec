#include "tests/gpu/stack.hpp"

#include <algorithm>

#include "gpu/runtime/text.hpp"

namespace kernelscope::test {

Stack::Stack(const Lane& lane, const AnyView& shape, Spacing spacing, const Images& images)
    : lane_(lane), view_(shape), lead_(spacing.rows.offset * bytes_of(shape.sample)) {
  const std::size_t unit = bytes_of(shape.sample);
  const std::size_t row = shape.row_bytes();
  view_.pitch =
      (spacing.rows.aligned_rows ? aligned_pitch(row) : row) + spacing.rows.padding * unit;
  view_.stride = view_.pitch * shape.size.height + spacing.gap * unit;
  if (shape.count == 0 || row == 0) return;
  // The last row ends with the allocation, where a sanitizer sees any access past it.
  buffer_ = lane.allocate(lead_ + (shape.count - 1) * view_.stride +
                          (shape.size.height - 1) * view_.pitch + row);
  view_.data = buffer_.data() + lead_;
  lane.copy(bytes_of_all(images).data(), buffer_.data(), buffer_.size());
}

std::vector<std::uint8_t> Stack::bytes_of_all(const Images& images) const {
  constexpr std::uint8_t between = 0xd7;
  std::vector<std::uint8_t> bytes(buffer_.size(), between);
  for (int index = 0; images && index < view_.count; ++index) {
    const Pixels& image = images(index);
    for (int y = 0; y < image.size.height; ++y) {
      std::memcpy(&bytes[lead_ + index * view_.stride + y * view_.pitch],
                  &image.bytes[image.offset(0, y)], image.row_bytes());
    }
  }
  return bytes;
}

std::string Stack::first_difference(const Images& expected) const {
  if (view_.empty()) return {};
  std::vector<std::uint8_t> got(buffer_.size());
  lane_.copy(buffer_.data(), got.data(), got.size());
  lane_.wait();
  const std::vector<std::uint8_t> right = bytes_of_all(expected);
  if (got == right) return {};
  const auto [ours, theirs] = std::ranges::mismatch(got, right);
  const std::size_t at = ours - got.begin() - lead_;
  return detail::concat("image ", at / view_.stride, " has a byte of ", int{*ours}, ", not ",
                        int{*theirs}, ", at (",
                        at % view_.stride % view_.pitch / view_.pixel_bytes(), ", ",
                        at % view_.stride / view_.pitch, ") with pitch ", view_.pitch);
}

}  // namespace kernelscope::test
