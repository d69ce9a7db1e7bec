// What the library throws. Every message names the cause and, where there is one, the cure.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace kernelscope {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A parameter, view, version name or block shape that is not allowed.
class ArgumentError : public Error {
 public:
  using Error::Error;
};

// CUDA failed: no GPU, an old driver, a busy GPU, no memory, no code for this architecture.
class GpuError : public Error {
 public:
  GpuError(const std::string& message, int cuda_error) : Error(message), cuda_error_(cuda_error) {}

  // The cudaError_t behind the message.
  [[nodiscard]] int cuda_error() const { return cuda_error_; }

 private:
  int cuda_error_;
};

// There were more results than the capacity given at construction.
class CapacityError : public Error {
 public:
  CapacityError(const std::string& message, std::uint32_t needed)
      : Error(message), needed_(needed) {}

  // A lower bound: counting may stop once the capacity is passed.
  [[nodiscard]] std::uint32_t needed() const { return needed_; }

 private:
  std::uint32_t needed_;
};

}  // namespace kernelscope
