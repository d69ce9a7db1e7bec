// When a batch that need not use the GPU starts CUDA, and when it waits for it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "app/chain/deadline.hpp"

namespace kernelscope {

// A lone frame of more pixels is worth the wait.
inline constexpr std::int64_t most_pixels_of_a_small_frame = std::int64_t{1} << 24;

// Whether, at the pace so far, work will be left well after CUDA has started. Beside busy cores
// that takes up to half a second, and a process that ends meanwhile is held up by the driver. The
// total of a video is not known, so it is taken to be half done.
inline bool will_outlast_gpu_startup(Seconds elapsed, std::size_t frames_begun,
                                     std::optional<std::size_t> total) {
  constexpr Seconds to_see_the_pace{0.2};
  constexpr Seconds least_left{1};
  const auto begun = static_cast<double>(frames_begun);
  const double share_left = total ? (static_cast<double>(*total) - begun) / begun : 1;
  return elapsed >= to_see_the_pace && elapsed * share_left >= least_left;
}

}  // namespace kernelscope
