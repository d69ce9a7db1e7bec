// Gives each foreground pixel its exact Euclidean distance to the nearest background pixel.
#pragma once

#include "kernelscope/kernelscope.hpp"

namespace kernelscope {

// The mask is foreground where it is not 0, and has sides of at most 32,768. The background gets 0,
// and a mask with no background gets infinity.
class Distance : public Operator {
 public:
  explicit Distance(Size max_size, const Options& options = {});

  void operator()(DeviceView<const std::uint8_t> mask, DeviceView<float> distances,
                  Stream stream = nullptr);
  void operator()(HostView<const std::uint8_t> mask, HostView<float> distances);
};

}  // namespace kernelscope
