// Erodes, dilates, opens or closes a gray image or a mask.
#pragma once

#include "kernelscope/kernelscope.hpp"

namespace kernelscope {

enum class MorphAction : std::uint8_t { erode, dilate, open, close };
enum class MorphShape : std::uint8_t { square, disc };

struct MorphParams {
  MorphAction action = MorphAction::open;
  int size = 3;  // odd, from 1 to 31
  MorphShape shape = MorphShape::square;

  friend bool operator==(const MorphParams&, const MorphParams&) = default;
};

class Morph : public Operator {
 public:
  explicit Morph(Size max_size, const Options& options = {});

  void operator()(DeviceView<const std::uint8_t> gray, DeviceView<std::uint8_t> morphed,
                  const MorphParams& params = {}, Stream stream = nullptr);
  void operator()(HostView<const std::uint8_t> gray, HostView<std::uint8_t> morphed,
                  const MorphParams& params = {});
  // At 16 bits, or a batch.
  void operator()(const AnyView& gray, const AnyView& morphed, const MorphParams& params = {},
                  Stream stream = nullptr);
};

}  // namespace kernelscope
