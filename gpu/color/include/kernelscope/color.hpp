// Makes a mask of the pixels of a range of colours.
#pragma once

#include "kernelscope/kernelscope.hpp"

namespace kernelscope {

// Each range includes its ends.
struct ColorParams {
  struct Range {
    int low = 0;
    int high = 255;

    friend bool operator==(const Range&, const Range&) = default;
  };

  Range hue = {0, 179};  // it wraps through 0 if `low` is the greater
  Range saturation = {};
  Range value = {};

  friend bool operator==(const ColorParams&, const ColorParams&) = default;
};

// The mask is 255 where hue, saturation and value, as OpenCV has them, all lie in their ranges.
class Color : public Operator {
 public:
  explicit Color(Size max_size, const Options& options = {});

  void operator()(DeviceColorView picture, DeviceView<std::uint8_t> mask, const ColorParams& params,
                  Stream stream = nullptr);
  void operator()(HostColorView picture, HostView<std::uint8_t> mask, const ColorParams& params);
};

}  // namespace kernelscope
