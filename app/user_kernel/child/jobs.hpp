// Format 1 has a job of its own for each of its five operations.
#pragma once

#include <variant>

#include "app/user_kernel/child/buffers.hpp"
#include "app/user_kernel/protocol.hpp"

namespace kernelscope::user_kernel {

using Job = std::variant<ks::Gray, ks::Blur, ks::Sobel, ks::Canny, ks::Boxes>;

// Only boxes reads the table.
Job job_of(const RunRequest& request, const Buffers& buffers, ks::internal::Table table);

}  // namespace kernelscope::user_kernel
