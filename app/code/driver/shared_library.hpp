// Functions from libraries that are loaded at run time, because a machine may lack them.
#pragma once

#include <dlfcn.h>

#include <string>

#include "kernelscope/error.hpp"

namespace kernelscope::driver {

template <class Function>
Function* find_function(void* library, const char* name) {
  void* const address = library != nullptr ? dlsym(library, name) : nullptr;
  if (address == nullptr) throw Error(std::string("this CUDA is too old: it lacks ") + name);
  return reinterpret_cast<Function*>(address);
}

}  // namespace kernelscope::driver

// The function `name`, with the type that its header declares.
#define KERNELSCOPE_FUNCTION(library, name) \
  ::kernelscope::driver::find_function<decltype(name)>(library, #name)
