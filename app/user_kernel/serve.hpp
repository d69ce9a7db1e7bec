// The hidden mode in which the program is its own child, compiling and running users' kernels.
#pragma once

namespace kernelscope::user_kernel {

// The first line of main() in any program that makes a Compiler, a Watcher or a Runner. In such a
// child it never returns.
void serve_if_child(int argc, const char* const* argv);

}  // namespace kernelscope::user_kernel
