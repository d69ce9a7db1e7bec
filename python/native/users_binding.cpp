// What the package needs to know of a user's file to check a call and to make its result.
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "app/base/text.hpp"
#include "python/native/bindings.hpp"
#include "python/native/users_file.hpp"

namespace kernelscope::python {
namespace {

namespace nb = nanobind;
using user_kernel::Plan;

// Its name, NumPy's name for its type, its channels, and whether it is an array.
nb::tuple describe_buffer(const Plan& plan, const ks::internal::Buffer& buffer) {
  using ks::internal::Scalar;
  const auto [scalar, channels, bytes] = buffer.type;
  const char* const kind = scalar == Scalar::real      ? "float"
                           : scalar == Scalar::integer ? "int"
                                                       : "uint";
  return nb::make_tuple(std::string(user_kernel::text_of(plan, buffer.name)),
                        detail::concat(kind, 8 * bytes / channels), channels,
                        buffer.use == user_kernel::Use::array_output);
}

nb::list describe_buffers(const UsersFile& file) {
  const Plan& plan = file.plan();
  nb::list all;
  all.append(describe_buffer(plan, *user_kernel::buffer_for(plan, user_kernel::Use::input)));
  for (const int place : user_kernel::further_inputs(plan))
    all.append(describe_buffer(plan, plan.buffers[place]));
  all.append(describe_buffer(plan, *user_kernel::output_of(plan)));
  return all;
}

nb::dict describe_parameters(const UsersFile& file) {
  nb::dict all;
  for (const Parameter& each : file.parameters()) {
    const Parameter::Word* const word = each.word_for(each.initial);
    all[std::string(each.name).c_str()] = as_utf8(detail::concat(
        each.help, each.help.empty() ? "" : ": ", each.allowed(), " [",
        word != nullptr ? std::string(word->text) : detail::concat(each.initial), "]"));
  }
  return all;
}

std::vector<std::string> rung_names(const UsersFile& file) {
  std::vector<std::string> names;
  for (const auto& rung : file.plan().rungs)
    names.emplace_back(user_kernel::text_of(file.plan(), rung.name));
  return names;
}

// Heights and widths.
std::pair<int, int> output_sides(const UsersFile& file, const Keywords& keywords,
                                 const std::string& version,
                                 const std::vector<std::pair<int, int>>& sides) try {
  std::vector<Size> sizes(sides.size());
  std::ranges::transform(sides, sizes.begin(),
                         [](auto both) { return Size{both.second, both.first}; });
  const user_kernel::Schedule schedule(file.plan(), file.inputs_for(keywords, version, sizes));
  schedule.check_further_inputs();
  const Size size = schedule.region(*user_kernel::output_of(file.plan())).size;
  return {size.height, size.width};
} catch (const user_kernel::KernelError& error) {
  throw ArgumentError(error.what());
}

}  // namespace

void bind_users_file(nb::module_& module) {
  nb::class_<UsersFile>(module, "UsersFile")
      .def("__init__",
           [](UsersFile* file, const nb::bytes& path, const std::vector<std::string>& folders) {
             const std::string name(path.c_str(), path.size());
             const nb::gil_scoped_release released;
             new (file) UsersFile(name, folders);
           })
      .def_prop_ro("warnings", [](const UsersFile& file) { return as_utf8(file.warnings()); })
      .def_prop_ro("buffers", describe_buffers)
      .def_prop_ro("parameters", describe_parameters)
      .def_prop_ro("rungs", rung_names)
      .def("output_sides", output_sides);
}

}  // namespace kernelscope::python
