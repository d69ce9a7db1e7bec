// Temporary files that must not outlive the process, however a signal ends it.
#pragma once

#include <string>

namespace kernelscope::io {

// Creates the file, which must be new, and returns its descriptor, or -1 with errno set.
int create_unfinished_file(const std::string& path);

// Call once the file has been renamed or removed.
void forget_unfinished_file(const std::string& path);

}  // namespace kernelscope::io
