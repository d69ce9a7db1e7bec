// Cuts a gray image into a mask of 0 and 255.
#pragma once

#include "kernelscope/kernelscope.hpp"

namespace kernelscope {

struct ThresholdParams {
  int level = 0;      // foreground is above it; from 0 to 255, or at 16 bits to 65,535
  bool otsu = false;  // choose the level from the image instead
  bool invert = false;
  int adaptive = 0;  // or odd, from 3 to 255: the level is then the mean of a window of this size
  int offset = 0;    // taken from that mean; as large as a level, either way
  bool li = false;   // as `otsu`, by Li's method
  std::optional<int> least_level = {};  // either of those is raised to it

  friend bool operator==(const ThresholdParams&, const ThresholdParams&) = default;
};

class Threshold : public Operator {
 public:
  explicit Threshold(Size max_size, const Options& options = {});

  void operator()(DeviceView<const std::uint8_t> gray, DeviceView<std::uint8_t> mask,
                  const ThresholdParams& params = {}, Stream stream = nullptr);
  void operator()(HostView<const std::uint8_t> gray, HostView<std::uint8_t> mask,
                  const ThresholdParams& params = {});
  // At 16 bits, or a batch. Any other samples can be cut at a given level.
  void operator()(const AnyView& gray, const AnyView& mask, const ThresholdParams& params = {},
                  Stream stream = nullptr);

  // The last call's, which it may have chosen; 0 if adaptive. Waits for the stream.
  [[nodiscard]] int download_level(Stream stream = nullptr) const;
};

}  // namespace kernelscope
