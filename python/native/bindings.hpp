// The parts of the module, each from a file of its own.
#pragma once

#include <nanobind/nanobind.h>

namespace kernelscope::python {

void bind_work(nanobind::module_& module);
void bind_users_file(nanobind::module_& module);
void bind_dlpack(nanobind::module_& module);

}  // namespace kernelscope::python
