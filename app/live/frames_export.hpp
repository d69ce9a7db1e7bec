// The tables of all the frames of a video or a folder, in one file.
#pragma once

#include <functional>
#include <stop_token>

#include "app/live/results.hpp"

namespace kernelscope::live {

// What the request's command would write, by the `cpu` versions, which leave the GPU to its
// timings. Returns how it went. A stop leaves no file, and a frame that fails is left out.
Message export_frames(const Request& request, io::BoxFormat format, const std::string& path,
                      const std::function<void(std::size_t done)>& progress,
                      const std::stop_token& stop);

}  // namespace kernelscope::live
