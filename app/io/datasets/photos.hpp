// Finds the photo that each mask belongs to, by name.
#pragma once

#include <string>
#include <vector>

#include "app/io/frames/inputs.hpp"

namespace kernelscope::io {

struct Pairing {
  std::string photo = {};     // below the folder; empty for a failure, or a sequence that gets none
  std::string error = {};     // a line that says why there is none, or more than one
  bool is_by_prefix = false;  // the photo's name has a suffix of its own
  std::size_t shared = 0;     // the length of the name that the two have in common
};

// A photo has its mask's name, whatever their extensions and suffixes such as _mask and _sat. The
// longest shared name wins, and then the subfolder that mirrors the mask's.
std::vector<Pairing> pair_photos(const std::string& folder, const std::vector<Input>& masks,
                                 bool with_sequences = false);

// Whether two files have one name, but for their extensions and suffixes.
bool share_a_name(const std::string& a, const std::string& b);

}  // namespace kernelscope::io
