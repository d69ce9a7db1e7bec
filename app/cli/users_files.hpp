// What the commands say about a user's file that they cannot run.
#pragma once

#include <string>

#include "app/chain/gpu_startup.hpp"
#include "app/user_kernel/kernel.hpp"

namespace kernelscope::cli {

// A line for each kernel, with its registers and its memory, each after a line break.
std::string describe_build(const user_kernel::File& file);

// Throws an ArgumentError unless the rung redoes that built-in operation.
void require_operation(const user_kernel::Kernel& rung, Operation operation);

// Throws an Error, with what is known of the build, unless the GPU can be used.
void require_gpu(const user_kernel::File& file, const GpuStartup& gpu);

}  // namespace kernelscope::cli
