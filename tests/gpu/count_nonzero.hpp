// Checking gigabytes of device memory without downloading them.
#pragma once

#include <cstddef>

#include "kernelscope/kernelscope.hpp"

namespace kernelscope::test {

// Waits for the stream. `bytes` is a multiple of 4.
std::size_t count_nonzero_words_on_device(const void* data, std::size_t bytes, Stream stream);

}  // namespace kernelscope::test
