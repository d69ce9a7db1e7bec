// Tidies a mask: fills its holes, and then removes the objects that are not wanted.
#pragma once

#include "kernelscope/kernelscope.hpp"

namespace kernelscope {

// The steps run in this order, each on the result of the last.
struct CleanParams {
  static constexpr std::uint32_t all = UINT32_MAX;

  std::uint32_t holes = 0;   // fills those of at most this many pixels
  std::uint32_t specks = 0;  // removes objects of at most this many
  bool clear_border = false;
  bool keep_largest = false;  // of equals, the first in raster order
  int connectivity = 8;       // of objects, or 4; the background has the other

  friend bool operator==(const CleanParams&, const CleanParams&) = default;
};

// The mask is foreground where it is not 0, and the cleaned one is 0 or 255.
class Clean : public Operator {
 public:
  explicit Clean(Size max_size, const Options& options = {});

  void operator()(DeviceView<const std::uint8_t> mask, DeviceView<std::uint8_t> cleaned,
                  const CleanParams& params, Stream stream = nullptr);
  void operator()(HostView<const std::uint8_t> mask, HostView<std::uint8_t> cleaned,
                  const CleanParams& params);

  // Here an object is a connected region of one id, and the output has the input's type. A hole
  // gets the id around it if it touches only one object, and what is removed becomes `background`.
  void from_ids(const AnyView& ids, const AnyView& cleaned, const CleanParams& params,
                std::uint32_t background = 0, Stream stream = nullptr);
};

}  // namespace kernelscope
