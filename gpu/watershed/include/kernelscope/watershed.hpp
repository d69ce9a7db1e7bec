// Numbers a mask's objects, and parts those that touch at their necks.
#pragma once

#include "kernelscope/kernelscope.hpp"

namespace kernelscope {

struct WatershedParams {
  // Two peaks of the distance stay apart if the lower is more than this above the neck, in pixels.
  double tolerance = 1;

  friend bool operator==(const WatershedParams&, const WatershedParams&) = default;
};

// The mask is foreground where it is not 0, and has sides of at most 32,768. The objects are
// numbered from 1 in the raster order of their first pixels, and the background gets 0.
class Watershed : public Operator {
 public:
  explicit Watershed(Size max_size, const Options& options = {});

  void operator()(DeviceView<const std::uint8_t> mask, DeviceView<std::uint32_t> labels,
                  const WatershedParams& params = {}, Stream stream = nullptr);
  void operator()(HostView<const std::uint8_t> mask, HostView<std::uint32_t> labels,
                  const WatershedParams& params = {});

  // The last call's number of objects in each image, in the version's memory. The address never
  // changes.
  [[nodiscard]] const std::uint32_t* counts() const;

  // The same, after waiting for the stream.
  [[nodiscard]] std::vector<std::uint32_t> download(Stream stream = nullptr) const;
};

}  // namespace kernelscope
