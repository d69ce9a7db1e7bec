// Functions from libraries that are loaded at run time, because a machine may lack them.
#pragma once

#include <dlfcn.h>

#include <string>

#include "app/pipeline/user_kernel/kernel.hpp"

namespace kernelscope::user_kernel {

template <class Function>
Function* find_function(void* library, const char* name) {
  void* const address = library != nullptr ? dlsym(library, name) : nullptr;
  if (address == nullptr) throw KernelError(std::string("this CUDA is too old: it lacks ") + name);
  return reinterpret_cast<Function*>(address);
}

}  // namespace kernelscope::user_kernel

// The function `name`, with the type that its header declares.
#define KERNELSCOPE_FUNCTION(library, name) find_function<decltype(name)>(library, #name)
