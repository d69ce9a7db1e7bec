// kernelscope._native: the library for Python, on plain addresses. _native.pyi has its types.
#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>
#include <omp.h>

#include "python/native/dlpack.hpp"
#include "python/native/work.hpp"

namespace kernelscope::python {
namespace {

namespace nb = nanobind;

using Layout = std::tuple<std::string, std::vector<std::int64_t>, std::vector<std::int64_t>>;

struct BoundWork : Work {
  BoundWork(const std::string& name, Keywords keywords, const std::string& version, int device,
            const std::vector<Layout>& layouts, std::optional<std::uint32_t> capacity)
      : Work(name, std::move(keywords), version, device >= 0, tensors_of(layouts), capacity),
        device(device) {}

  static std::vector<Tensor> tensors_of(const std::vector<Layout>& layouts) {
    std::vector<Tensor> tensors;
    tensors.reserve(layouts.size());
    for (const auto& [type, shape, strides] : layouts) tensors.emplace_back(type, shape, strides);
    return tensors;
  }

  int device;
};

// Returns the bytes of scratch memory that it took. `lender` has borrow() and make_columns().
std::size_t run(const BoundWork& work, const std::vector<std::uintptr_t>& addresses,
                std::uintptr_t stream, std::uintptr_t scratch, std::size_t scratch_bytes,
                nb::handle lender, Timed* timed) {
  const nb::gil_scoped_release released;
  Loan loan({reinterpret_cast<std::byte*>(scratch), scratch_bytes}, [lender](std::size_t bytes) {
    const nb::gil_scoped_acquire held;
    return reinterpret_cast<std::byte*>(nb::cast<std::uintptr_t>(lender.attr("borrow")(bytes)));
  });
  const auto make_columns = [lender](std::uint32_t rows) {
    const nb::gil_scoped_acquire held;
    return nb::cast<std::array<std::uintptr_t, 3>>(lender.attr("make_columns")(rows));
  };
  work.run(
      {addresses, Place{work.device, reinterpret_cast<Stream>(stream), loan}, make_columns, timed});
  return loan.used();
}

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
  // OpenMP's threads do not survive a fork, and a child that called for them would wait for ever.
  // Python's hook runs after those of the C library, which OpenMP's own may be among.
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
      .def_ro("samples", &Timing::samples);
  nb::class_<Timed>(module, "Timed")
      .def(nb::init<>())
      .def_ro("timing", &Timed::timing)
      .def_ro("floor", &Timed::floor);
  nb::class_<BoundWork>(module, "Work")
      .def(nb::init<std::string, Keywords, std::string, int, std::vector<Layout>,
                    std::optional<std::uint32_t>>(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def("run", run, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("describe", describe_all);
  module.def("column_names", column_names);
  module.attr("version") = KERNELSCOPE_VERSION;
  bind_dlpack(module);
}

}  // namespace
}  // namespace kernelscope::python

NB_MODULE(_native, module) { kernelscope::python::bind(module); }
