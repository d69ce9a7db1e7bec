#include "app/user_kernel/core/loaded_code.hpp"

#include "kernelscope/device.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope::user_kernel {

LoadedCode::LoadedCode(std::string code, Symbols names)
    : module(std::move(code)), symbols(std::move(names)) {
  for (const std::string& kernel : symbols.kernels) functions.push_back(module.function(kernel));
  for (const std::string& array : symbols.constants) {
    if (constants.emplace_back(module.variable(array.c_str())) == nullptr)
      throw KernelError("copy_to() needs an array that is declared __constant__");
  }
}

void StreamSink::launch(int kernel, const Grid& grid, void** arguments) {
  const driver::Function& function = code_.functions[kernel];
  if (const std::string why = function.fit(grid); !why.empty()) throw DoesNotFit(why);
  function.launch(grid, arguments, stream_);
}

void StreamSink::zero(int buffer) {
  check_cuda(cudaMemsetAsync(address(buffer), 0, schedule_.region(buffer).bytes(), stream_),
             "clearing a buffer");
}

void StreamSink::copy(int buffer, int constant) {
  const auto [size, pitch] = schedule_.region(buffer);
  const std::size_t row = std::size_t{1} * size.width * schedule_.plan().buffers[buffer].type.bytes;
  check_cuda(cudaMemcpy2DAsync(code_.constants[constant], row, address(buffer), pitch, row,
                               size.height, cudaMemcpyDeviceToDevice, stream_),
             "filling a __constant__ array");
}

bool StreamSink::was_set(int flag) {
  ks::u32 again = 0;
  check_cuda(cudaMemcpyAsync(&again, address(flag), sizeof again, cudaMemcpyDefault, stream_),
             "reading a flag");
  synchronise(stream_);
  if (again != 0) zero(flag);
  return again != 0;
}

}  // namespace kernelscope::user_kernel
