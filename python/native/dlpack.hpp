// Arrays of other libraries, which come and go by DLPack.
#pragma once

#include <nanobind/nanobind.h>

namespace kernelscope::python {

void bind_dlpack(nanobind::module_& module);

}  // namespace kernelscope::python
