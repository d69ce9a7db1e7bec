// Temporary files that must not outlive the process, however a signal ends it.
#pragma once

#include <string>

namespace kernelscope::io {

// Creates the file, which must be new, and returns its descriptor, or -1 with errno set.
int create_unfinished_file(const std::string& path);

// Call once the file has been renamed or removed.
void forget_unfinished_file(const std::string& path);

// Does not return if such a signal has come: the files are about to be removed.
void wait_if_ending();

}  // namespace kernelscope::io
