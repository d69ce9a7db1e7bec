// An image at another size or depth, for a benchmark or a figure. Everything here lies on the host.
#pragma once

#include <functional>

#include "kernelscope/kernelscope.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope {

// The image repeated from the top left, and cut to that size.
AnyImage tiled(const AnyView& image, Size size);

// A batch of `count` images, each of which `make` gives by its index, at one size and type.
AnyImage stacked(int count, const std::function<AnyImage(int)>& make);

// With the same proportions.
Size size_at_width(Size size, int width);

// Each pixel repeated, so that none is blended. The box then bounds its own pixels' copies.
AnyImage enlarged(const AnyView& image, Size size);
Box enlarged(const Box& box, Size from, Size to);

// A picture or a batch of 8 bits at 16, with fixed noise in the low bytes, as a camera has.
AnyImage deepened(const AnyView& pictures);

// The same ids, unsigned and `bytes` wide; negative ones become 0. Throws an ArgumentError if one
// does not fit.
AnyImage with_id_width(const AnyView& ids, int bytes);

}  // namespace kernelscope
