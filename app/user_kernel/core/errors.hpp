// What can go wrong with a user's file. The program itself is unharmed by all of these.
#pragma once

#include <string>

#include "gpu/runtime/text.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope::user_kernel {

// The Python package is built from this folder too, and without fmt.
using detail::concat;

// It did not compile, crashed or ran out of time.
class KernelError : public Error {
 public:
  using Error::Error;
};

// It compiled, but what it declares cannot be.
class Mistake : public KernelError {
 public:
  Mistake(int line, const std::string& message) : KernelError(message), line(line) {}

  int line;  // 0 if it is about the whole file
};

// The kernel cannot be launched in blocks of that shape. Others may do.
class DoesNotFit : public KernelError {
 public:
  using KernelError::KernelError;
};

// It faulted, hung or wrote out of bounds, and its process had to be ended.
class Crashed : public KernelError {
 public:
  using KernelError::KernelError;
};

class Hung : public Crashed {
 public:
  using Crashed::Crashed;
};

}  // namespace kernelscope::user_kernel
