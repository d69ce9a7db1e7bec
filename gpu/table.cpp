// The operations and their versions, from ladders.def.
#include <algorithm>
#include <deque>
#include <initializer_list>
#include <limits>
#include <mutex>

#include "gpu/runtime/call.hpp"
#include "gpu/runtime/rung.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail {

#define KERNELSCOPE_LADDER(operation, ...)  \
  namespace operation {                     \
  Description description();                \
  using MakeRung = Rung();                  \
  MakeRung __VA_ARGS__;                     \
  constexpr std::array ladder{__VA_ARGS__}; \
  }
#include "gpu/ladders.def"
#undef KERNELSCOPE_LADDER

namespace {

#define KERNELSCOPE_LADDER(operation, ...) Operation::operation,
constexpr std::array all_operations{
#include "gpu/ladders.def"
};
#undef KERNELSCOPE_LADDER

static_assert(std::ranges::is_sorted(all_operations) &&
                  static_cast<std::size_t>(all_operations.back()) + 1 == all_operations.size(),
              "ladders.def needs a line for each Operation, in the order of the enum");

#define KERNELSCOPE_LADDER(operation, ...) std::string_view(#operation),
constexpr std::array operation_names{
#include "gpu/ladders.def"
};
#undef KERNELSCOPE_LADDER

struct Entry {
  Entry(std::string_view name, Description described)
      : name(name), description(std::move(described)) {}

  // `names` are those of the ladder's versions, with ", " between them.
  template <class Ladder>
  Entry(Operation operation, Description described, const Ladder& ladder, std::string_view names)
      : Entry(operation_names.at(static_cast<std::size_t>(operation)), std::move(described)) {
    description.operation = operation;
    for (const auto make : ladder) {
      Version& version = rungs.emplace_back(make()).version;
      version.operation = operation;
      version.name = names.substr(0, names.find(','));
      names.remove_prefix(std::min(version.name.size() + 2, names.size()));
      versions.push_back(&version);
    }
  }

  std::string_view name;
  Description description;
  std::deque<Rung> rungs;
  std::vector<const Version*> versions;
};

struct Added {
  std::mutex mutex;
  std::deque<Entry> entries;
};

Added& added() {
  static Added all;
  return all;
}

const Entry& entry_of(Operation wanted) {
  const auto place = static_cast<std::size_t>(wanted);
  if (place >= all_operations.size()) {
    const std::scoped_lock lock(added().mutex);
    return added().entries.at(place - all_operations.size());
  }
#define KERNELSCOPE_LADDER(name, ...) \
  Entry(Operation::name, name::description(), name::ladder, #__VA_ARGS__),
  static const std::array table{
#include "gpu/ladders.def"
  };
#undef KERNELSCOPE_LADDER
  return table[place];
}

}  // namespace

const Rung& find_rung(Operation operation, std::string_view name) {
  std::string names;
  for (const Rung& rung : entry_of(operation).rungs) {
    if (rung.version.name == name) return rung;
    append_name(names, rung.version.name);
  }
  throw ArgumentError(
      concat(name_of(operation), " has no version '", name, "'; its versions are ", names));
}

}  // namespace kernelscope::detail

namespace kernelscope {

std::span<const Operation> operations() { return detail::all_operations; }

std::string_view name_of(Operation operation) {
  const auto place = static_cast<std::size_t>(operation);
  return place < detail::operation_names.size() ? detail::operation_names[place]
                                                : detail::entry_of(operation).name;
}

Operation find_operation(std::string_view name) {
  std::string names;
  for (const Operation operation : operations()) {
    if (name_of(operation) == name) return operation;
    detail::append_name(names, name_of(operation));
  }
  throw ArgumentError(
      detail::concat("there is no operation '", name, "'; the operations are ", names));
}

const Description& describe(Operation operation) { return detail::entry_of(operation).description; }

Operation add_operation(std::string_view name, Description description) {
  auto& [mutex, entries] = detail::added();
  const std::scoped_lock lock(mutex);
  const std::size_t place = detail::all_operations.size() + entries.size();
  if (place > std::numeric_limits<std::underlying_type_t<Operation>>::max()) {
    throw Error(detail::concat("this process has described ", entries.size(),
                               " operations, which is all that it can; start it again"));
  }
  description.operation = static_cast<Operation>(place);
  return entries.emplace_back(name, std::move(description)).description.operation;
}

std::span<const Version* const> versions(Operation operation) {
  return detail::entry_of(operation).versions;
}

const Version& find_version(Operation operation, std::string_view name) {
  return detail::find_rung(operation, name).version;
}

}  // namespace kernelscope
