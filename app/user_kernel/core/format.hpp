// The types of users' files, for the host.
#pragma once

#include <cuda_runtime_api.h>  // defines __device__ away

#define KERNELSCOPE_FORMAT 1
#include "app/user_kernel/kernelscope.cuh"
#include "app/user_kernel/kernelscope_plan.cuh"
