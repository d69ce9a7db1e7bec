// A Work on the caller's arrays, whose library allocates the results and the scratch memory.
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "python/native/bindings.hpp"
#include "python/native/users_work.hpp"

namespace kernelscope::python {
namespace {

namespace nb = nanobind;

// A type's name, a shape and strides.
using Layout = std::tuple<std::string, std::vector<std::int64_t>, std::vector<std::int64_t>>;

std::vector<Tensor> tensors_of(const std::vector<Layout>& layouts) {
  std::vector<Tensor> tensors;
  tensors.reserve(layouts.size());
  for (const auto& [type, shape, strides] : layouts) tensors.emplace_back(type, shape, strides);
  return tensors;
}

using AnyWork = std::function<void(const Work::Arguments&)>;

template <class Kind, class... Arguments>
AnyWork make_work(Arguments&&... arguments) {
  return std::bind_front(&Kind::run,
                         std::make_shared<const Kind>(std::forward<Arguments>(arguments)...));
}

class ArrayWork {
 public:
  ArrayWork(const std::string& name, Keywords keywords, const std::string& version, int device,
            const std::vector<Layout>& layouts, std::optional<std::uint32_t> capacity,
            std::vector<nb::object> makers, nb::object address, nb::object stream)
      : work_(make_work<Work>(name, std::move(keywords), version, device >= 0, tensors_of(layouts),
                              capacity)),
        device_(device),
        makers_(std::move(makers)),
        address_(std::move(address)),
        stream_(std::move(stream)) {}

  ArrayWork(std::shared_ptr<UsersFile> file, const Keywords& keywords, const std::string& version,
            int device, const std::vector<Layout>& layouts, std::vector<nb::object> makers,
            nb::object address, nb::object stream)
      : work_(
            make_work<UsersWork>(std::move(file), keywords, version, device, tensors_of(layouts))),
        device_(device),
        makers_(std::move(makers)),
        address_(std::move(address)),
        stream_(std::move(stream)) {}

  nb::tuple run(nb::handle plan, const nb::list& inputs, nb::handle out, Timed* timed) {
    nb::list results;
    nb::list scratch;
    std::vector<std::byte*> addresses;
    addresses.reserve(4);
    for (const nb::handle input : inputs) addresses.push_back(address_of(input));
    if (!out.is_none()) {
      addresses.push_back(address_of(out));
      results.append(out);
    }
    for (const nb::object& maker : makers_) addresses.push_back(make(maker, results));

    // Copies, as another thread may change these while an allocation lets go of the GIL.
    const auto [scratch_bytes, scratch_maker] = scratch_;
    Loan loan({scratch_bytes > 0 ? make(scratch_maker, scratch) : nullptr, scratch_bytes},
              [&](std::size_t bytes) {
                const nb::gil_scoped_acquire held;
                return make(plan.attr("scratch_maker")(bytes), scratch);
              });
    const auto make_columns = [&](std::uint32_t rows) {
      const nb::gil_scoped_acquire held;
      const nb::object makers = plan.attr("column_makers")(rows);
      return std::array{make(makers[0], results), make(makers[1], results),
                        make(makers[2], results)};
    };
    const Place place{
        device_,
        device_ < 0 ? nullptr : reinterpret_cast<Stream>(nb::cast<std::uintptr_t>(stream_())),
        loan};
    {
      const nb::gil_scoped_release released;
      work_({addresses, place, std::cref(make_columns), timed});
    }
    if (loan.used() != scratch_bytes)
      scratch_ = {loan.used(), plan.attr("scratch_maker")(loan.used())};
    return nb::make_tuple(results, scratch);
  }

 private:
  [[nodiscard]] std::byte* address_of(nb::handle array) const {
    return reinterpret_cast<std::byte*>(nb::cast<std::uintptr_t>(address_(array)));
  }

  std::byte* make(nb::handle maker, nb::list& owner) const {
    const nb::object array = maker();
    owner.append(array);
    return address_of(array);
  }

  AnyWork work_;
  int device_;
  std::vector<nb::object> makers_;
  nb::object address_;
  nb::object stream_;
  std::pair<std::size_t, nb::object> scratch_;  // as much as the last call took, and its maker
};

}  // namespace

void bind_work(nb::module_& module) {
  const nb::arg plain;
  const auto optional = nb::arg().none();
  nb::class_<ArrayWork>(module, "Work")
      .def(
          nb::init<std::string, Keywords, std::string, int, std::vector<Layout>,
                   std::optional<std::uint32_t>, std::vector<nb::object>, nb::object, nb::object>(),
          plain, plain, plain, plain, plain, optional, plain, plain, optional)
      .def(nb::init<std::shared_ptr<UsersFile>, Keywords, std::string, int, std::vector<Layout>,
                    std::vector<nb::object>, nb::object, nb::object>())
      .def("run", &ArrayWork::run, plain, plain, optional, optional);
}

}  // namespace kernelscope::python
