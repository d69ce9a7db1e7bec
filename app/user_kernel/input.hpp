// A user's further inputs, and handing an image to a kernel in the type that its file asks for.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "kernelscope/any_view.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope::user_kernel {

struct FurtherInput {
  std::string path;
  AnyImage values;  // as its file stores them
  std::string checksum = {};
};

using FurtherInputs = std::map<std::string, std::shared_ptr<const FurtherInput>, std::less<>>;

// Throws a FileError.
std::shared_ptr<const FurtherInput> read_further_input(const std::string& path);

// `to` lies on the host. Values stay as they are, but that reals are rounded to floats. Colour is
// put in RGB order, with an alpha of 255 if it had none, or becomes gray as the operation gray
// makes it, and gray fills all three channels. Throws a KernelError for a value that the type
// cannot hold, though negative ids keep their bits. A device image is read after the work queued on
// `stream`.
void convert_input(const AnyView& from, const AnyView& to, Stream stream);

}  // namespace kernelscope::user_kernel
