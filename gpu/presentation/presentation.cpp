#include "gpu/presentation/presentation.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <utility>

namespace kernelscope {
namespace detail {

#define KERNELSCOPE_LADDER(operation, ...)                 \
  namespace operation {                                    \
  Presentation presentation(const Description& described); \
  }
#include "gpu/ladders.def"
#undef KERNELSCOPE_LADDER

}  // namespace detail

namespace {

std::mutex added_mutex;
std::map<Operation, Presentation> added_presentations;

}  // namespace

const Control* Presentation::control(std::string_view name) const {
  const auto found = std::ranges::find(controls, name, &Control::name);
  return found == controls.end() ? nullptr : &*found;
}

const Presentation& presentation_of(Operation operation) {
#define KERNELSCOPE_LADDER(name, ...) detail::name::presentation(describe(Operation::name)),
  static const std::array built_in{
#include "gpu/ladders.def"
  };
#undef KERNELSCOPE_LADDER
  if (const auto place = static_cast<std::size_t>(operation); place < built_in.size())
    return built_in[place];
  const std::scoped_lock lock(added_mutex);
  return added_presentations.at(operation);
}

void add_presentation(Operation operation, Presentation presentation) {
  const std::scoped_lock lock(added_mutex);
  added_presentations.emplace(operation, std::move(presentation));
}

}  // namespace kernelscope
