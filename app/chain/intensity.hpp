// What measure takes for a photo's intensity.
#pragma once

#include <string>
#include <string_view>

#include "app/io/read.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope {

// A mask's photo. Throws a FileError if it is not of the mask's size, which says that there is then
// no `lost`. Of the mask's options, the channel and the planes do not apply.
io::Picture read_photo(const std::string& path, Size mask, const io::ReadOptions& options,
                       std::string_view lost);

// Its stored 16-bit values if it kept them, and otherwise its gray. On the host.
AnyImage intensity_of(const io::Picture& photo);

}  // namespace kernelscope
