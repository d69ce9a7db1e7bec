// Hands an image to a user's kernel in the type that its file asks for.
#pragma once

#include "kernelscope/any_view.hpp"
#include "kernelscope/kernelscope.hpp"

namespace kernelscope::user_kernel {

// `to` lies on the host. Colour is put in RGB order, with an alpha of 255 if it had none, gray
// fills all three channels, and narrow ids are widened with their sign. A device image is read
// after the work queued on `stream`.
void convert_input(const AnyView& from, const AnyView& to, Stream stream);

}  // namespace kernelscope::user_kernel
