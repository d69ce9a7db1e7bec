// kernelscope._native: the library for Python. _native.pyi has its types.
#include <nanobind/nanobind.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>
#include <omp.h>

#include "python/native/bindings.hpp"
#include "python/native/work.hpp"

namespace kernelscope::python {
namespace {

namespace nb = nanobind;

nb::dict describe_all() {
  nb::dict all;
  for (const Operation operation : operations()) {
    nb::dict parameters;
    for (const Parameter& each : describe(operation).parameters) {
      const Parameter::Word* word = each.word_for(each.initial);
      parameters[nb::cast(each.name)] = std::pair(each.initial, word != nullptr ? word->text : "");
    }
    nb::dict ladder;
    for (const Version* version : versions(operation))
      ladder[nb::cast(version->name)] = version->on_gpu();
    all[nb::cast(name_of(operation))] = nb::make_tuple(parameters, ladder);
  }
  return all;
}

std::pair<std::vector<const char*>, std::vector<const char*>> column_names(bool has_sums,
                                                                           bool has_intensity) {
  const ColumnCounts counts = column_counts(has_sums, has_intensity);
  return {{whole_columns.begin(), whole_columns.begin() + counts.whole},
          {real_columns.begin(), real_columns.begin() + counts.real}};
}

void bind(nb::module_& module) {
  // A DataLoader forks a worker for each core, so each takes one thread. Python's hook runs after
  // those of the C library, which OpenMP's own may be among.
  nb::module_::import_("os").attr("register_at_fork")(
      nb::arg("after_in_child") = nb::cpp_function([] { omp_set_num_threads(1); }));
  // Plans are cached for the life of the process.
  nb::set_leak_warnings(false);
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const ArgumentError& error) {
      PyErr_SetString(PyExc_ValueError, error.what());
    }
  });

  nb::class_<Timing>(module, "Timing")
      .def_ro("median_us", &Timing::median_us)
      .def_ro("spread_us", &Timing::spread_us)
      .def_ro("samples", &Timing::samples)
      .def_prop_ro("includes_host_waits", &Timing::includes_host_waits);
  nb::class_<Timed>(module, "Timed")
      .def(nb::init<>())
      .def_ro("timing", &Timed::timing)
      .def_ro("floor", &Timed::floor);
  bind_users_file(module);
  bind_work(module);
  module.def("describe", describe_all);
  module.def("column_names", column_names);
  module.attr("version") = KERNELSCOPE_VERSION;
  bind_dlpack(module);
}

}  // namespace
}  // namespace kernelscope::python

NB_MODULE(_native, module) { kernelscope::python::bind(module); }
