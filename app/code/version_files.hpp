// The source files that make up a built-in version.
#pragma once

#include <string>
#include <vector>

#include "kernelscope/versions.hpp"

namespace kernelscope {

// Names of embedded files: the version's own, then the rest in its operation's folder, then the
// device code that operations share.
std::vector<std::string> files_of(const Version& version);

}  // namespace kernelscope
