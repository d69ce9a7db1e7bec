// The files below a folder.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/io/frames/inputs.hpp"

namespace kernelscope::io {

// In natural order, without hidden files and sidecars, and whatever they hold. A folder is read
// once, however many links lead to it. One that cannot be listed is a file with an error.
std::vector<Input> list_folder(const std::string& folder, bool recursive, PassedOver& passed_over);

// frame_2 before frame_10, whatever the case.
bool natural_less(std::string_view a, std::string_view b);

// Whether the name ends as an image's or a video's does. Cheap, for a file browser.
bool has_media_extension(std::string_view name);

}  // namespace kernelscope::io
