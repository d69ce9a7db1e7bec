// The runtime loads such code only from CUDA 12.8 on, and before that takes none of the driver's
// handles. So all of this asks the driver, with calls that every version has.
#include "app/code/driver/module.hpp"

#include <cuda_runtime_api.h>

#include <array>
#include <filesystem>
#include <utility>

#include "app/base/text.hpp"
#include "app/code/driver/shared_library.hpp"
#include "gpu/runtime/text.hpp"
#include "kernelscope/device.hpp"

#define DRIVER(name) KERNELSCOPE_FUNCTION(library(), name)

namespace kernelscope::driver {
namespace {

void* library() {
  static void* const loaded = dlopen("libcuda.so.1", RTLD_NOW);
  return loaded;
}

// A driver refuses PTX whose header names a later release than its own, though it may know every
// instruction in it. Returns whether there was an earlier one of the same major release to name.
bool name_earlier_release(std::string& ptx) {
  const std::size_t header = ptx.find(".version ");
  if (header == std::string::npos) return false;
  char& minor = ptx.at(ptx.find('.', header + 1) + 1);
  return minor-- > '0';
}

}  // namespace

// The driver and the runtime number their errors alike, so check_cuda() serves both.
Module::Module(std::string code) : code_(code) {
  std::array<char, 512> log{};
  CUresult status = CUDA_SUCCESS;
  do {
    std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
    status = DRIVER(cuModuleLoadDataEx)(&module_, code.data(), options.size(), options.data(),
                                        values.data());
  } while (status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION && name_earlier_release(code));
  const std::string_view complaint = log.data();
  if (status == CUDA_ERROR_INVALID_PTX && !complaint.empty()) {
    throw Error(detail::concat("the driver cannot compile the kernel: ",
                               complaint.substr(0, complaint.find('\n'))));
  }
  check_cuda(status, "loading the kernel");
}

Module::~Module() { DRIVER(cuModuleUnload)(module_); }

Function Module::function(const std::string& symbol) const {
  CUfunction found = nullptr;
  check_cuda(DRIVER(cuModuleGetFunction)(&found, module_, symbol.c_str()), "loading the kernel");
  return Function(found);
}

void* Module::variable(const char* name) const {
  CUdeviceptr address = 0;
  const CUresult status = DRIVER(cuModuleGetGlobal_v2)(&address, nullptr, module_, name);
  if (status != CUDA_ERROR_NOT_FOUND) check_cuda(status, "finding a variable");
  return reinterpret_cast<void*>(address);
}

Function::Function(CUfunction function) : function_(function), launch_(DRIVER(cuLaunchKernel)) {}

int Function::attribute(CUfunction_attribute which) const {
  int value = 0;
  check_cuda(DRIVER(cuFuncGetAttribute)(&value, which, function_), "asking about the kernel");
  return value;
}

// Says what to change, which CUDA's "invalid argument" at the launch would not.
std::string Function::fit(const Grid& grid) const {
  const dim3 block = grid.threads;
  const int most_threads = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  if (std::cmp_greater(block.x * block.y, most_threads)) {
    return detail::concat("a block of ", block.x, "x", block.y,
                          " is too large: its registers or __launch_bounds__ allow ", most_threads,
                          " threads");
  }
  constexpr auto allowance = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  const std::size_t wanted = grid.shared_bytes;
  if (std::cmp_less_equal(wanted, attribute(allowance))) return {};
  if (wanted > 1U << 30 ||
      DRIVER(cuFuncSetAttribute)(function_, allowance, static_cast<int>(wanted)) != CUDA_SUCCESS) {
    return detail::concat("a block of ", block.x, "x", block.y, " needs ",
                          wanted + attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
                          " bytes of shared memory, more than this GPU has");
  }
  return {};
}

void Function::launch(const Grid& grid, void** arguments, Stream stream) const {
  const dim3 blocks = grid.blocks;
  const dim3 threads = grid.threads;
  check_cuda(launch_(function_, blocks.x, blocks.y, blocks.z, threads.x, threads.y, threads.z,
                     static_cast<unsigned>(grid.shared_bytes), stream, arguments, nullptr),
             "launching the kernel");
}

KernelFacts Function::facts(const Grid& grid) const {
  KernelFacts facts{
      .registers = attribute(CU_FUNC_ATTRIBUTE_NUM_REGS),
      .shared_bytes = attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + grid.shared_bytes,
      .local_bytes = static_cast<std::size_t>(attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES))};
  const int threads = static_cast<int>(grid.threads.x * grid.threads.y);
  check_cuda(DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(&facts.resident_blocks, function_,
                                                                 threads, grid.shared_bytes),
             "finding the kernel's occupancy");
  find_occupancy(facts, threads);
  return facts;
}

std::string release() {
  Dl_info found{};
  if (dladdr(reinterpret_cast<void*>(DRIVER(cuInit)), &found) == 0) return "";
  std::error_code missing;
  const std::string name = std::filesystem::canonical(found.dli_fname, missing).filename();
  return std::string(text_after(name, ".so."));
}

std::string symbol_of(const void* kernel) {
  cudaFunction_t function = nullptr;
  check_cuda(cudaGetFuncBySymbol(&function, kernel), "asking about a kernel");
  // Headers before CUDA 12.3 do not declare it.
  const auto get_name =
      find_function<CUresult(const char**, CUfunction)>(library(), "cuFuncGetName");
  const char* name = nullptr;
  check_cuda(get_name(&name, function), "asking about a kernel");
  return name;
}

}  // namespace kernelscope::driver
