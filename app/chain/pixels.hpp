// Single pixels of a host image of any type: their values, and whether two agree.
#pragma once

#include <functional>
#include <string>

#include "kernelscope/any_view.hpp"

namespace kernelscope {

// A value is right within absolute + relative * |expected|. NaN equals NaN.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

double channel_at(const AnyView& image, int x, int y, int channel = 0);

// "7", "0.25" or "255 0 12", with `between` between the channels.
std::string pixel_text(const AnyView& image, int x, int y, std::string_view between = " ");

struct PixelError {
  int x = 0;
  int y = 0;
  double error = 0;  // of its worst channel; infinite where only one side is a finite number
  bool is_wrong = false;
};

// In raster order. The types may differ. Throws an ArgumentError unless both have one size and as
// many channels.
void for_each_unequal_pixel(const AnyView& actual, const AnyView& expected, Tolerance tolerance,
                            const std::function<void(const PixelError&)>& visit);

}  // namespace kernelscope
