// A batch of images in either memory, between bytes that a call must neither heed nor change.
#pragma once

#include <functional>

#include "tests/gpu/rig.hpp"

namespace kernelscope::test {

// In units of the samples' bytes.
struct Spacing {
  Placement rows = tight;
  int gap = 0;  // between one image's last row and the next one's first
};

// As a tensor lies, in aligned rows, and with every row and image at another alignment.
constexpr std::array<Spacing, 4> spacings{{{}, {{}, 0}, {{}, 5}, {{1, 3, false}, 7}}};

class Stack {
 public:
  using Images = std::function<const Pixels&(int index)>;

  // `shape` gives the size, type, count and memory. With no images, all is poisoned.
  Stack(const Lane& lane, const AnyView& shape, Spacing spacing, const Images& images = {});

  [[nodiscard]] const AnyView& view() const { return view_; }

  // Waits for the lane. Empty if it holds just those images.
  [[nodiscard]] std::string first_difference(const Images& expected) const;

 private:
  [[nodiscard]] std::vector<std::uint8_t> bytes_of_all(const Images& images) const;

  const Lane& lane_;
  AnyView view_;
  std::size_t lead_;
  Buffer buffer_;
};

}  // namespace kernelscope::test
