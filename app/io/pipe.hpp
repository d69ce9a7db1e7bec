// Pipes and devices, which can be read only once and may never deliver.
#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>
#include <string>

#include "app/base/descriptor.hpp"

namespace kernelscope::io {

// "-" is standard input.
bool is_pipe(const std::string& path);

using WantsMore = std::function<bool(const Descriptor& copy, std::size_t bytes)>;

// Copies it into a file in memory, until it ends or `wants_more` is false of the copy so far.
// Throws causes without a name, also when stopped.
Descriptor spool(const std::string& path, const std::stop_token& stop = {},
                 const WantsMore& wants_more = {});

// A name by which this process can open it again.
std::string path_of(const Descriptor& file);

}  // namespace kernelscope::io
