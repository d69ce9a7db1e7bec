// The types of the kernel format, for the host.
#pragma once

#include <cuda_runtime_api.h>  // defines __device__ away

#define KERNELSCOPE_FORMAT 1
#include "app/pipeline/user_kernel/kernelscope.cuh"
