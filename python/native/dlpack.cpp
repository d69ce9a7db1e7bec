// Arrays of other libraries, which come and go by DLPack.
#include <nanobind/ndarray.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <memory>

#include "gpu/runtime/check.hpp"
#include "kernelscope/resources.hpp"
#include "python/native/bindings.hpp"

namespace kernelscope::python {
namespace {

namespace nb = nanobind;

// Keeps the producer's memory alive.
struct Imported {
  nb::ndarray<nb::ro> array;
};

std::vector<std::int64_t> along_axes(const Imported& imported, const std::int64_t* values) {
  return {values, values + imported.array.ndim()};
}

auto allocate(const std::vector<std::size_t>& shape, std::uint8_t code, std::uint8_t bits,
              int device) {
  std::size_t bytes = bits / 8;
  for (const std::size_t length : shape) bytes *= length;
  const detail::OnDevice on_device(device);
  auto buffer = std::make_unique<Buffer>(device < 0 ? Allocation::host : Allocation::device,
                                         std::max<std::size_t>(bytes, 1));
  std::byte* const data = buffer->data();
  const nb::capsule owner(buffer.release(),
                          [](void* owned) noexcept { delete static_cast<Buffer*>(owned); });
  return std::tuple(
      nb::ndarray<nb::array_api>(data, shape.size(), shape.data(), owner, nullptr, {code, bits, 1},
                                 device < 0 ? nb::device::cpu::value : nb::device::cuda::value,
                                 std::max(device, 0)),
      reinterpret_cast<std::uintptr_t>(data));
}

}  // namespace

void bind_dlpack(nb::module_& module) {
  nb::class_<Imported>(module, "Imported")
      .def(nb::init<nb::ndarray<nb::ro>>())
      .def_prop_ro(
          "address",
          [](const Imported& own) { return reinterpret_cast<std::uintptr_t>(own.array.data()); })
      .def_prop_ro("shape",
                   [](const Imported& own) { return along_axes(own, own.array.shape_ptr()); })
      .def_prop_ro("strides",
                   [](const Imported& own) { return along_axes(own, own.array.stride_ptr()); })
      .def_prop_ro("type",
                   [](const Imported& own) {
                     return std::tuple(own.array.dtype().code, own.array.dtype().bits);
                   })
      .def_prop_ro("device", [](const Imported& own) {
        return std::tuple(own.array.device_type(), own.array.device_id());
      });
  module.def("allocate", allocate);
  module.def(
      "synchronise",
      [](int device) {
        const detail::OnDevice on_device(device);
        check_cuda(cudaDeviceSynchronize(), "waiting for the GPU");
      },
      nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace kernelscope::python
