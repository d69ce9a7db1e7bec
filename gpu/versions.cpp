#include <algorithm>
#include <array>
#include <memory>

#include "gpu/blur/job.hpp"
#include "gpu/boxes/job.hpp"
#include "gpu/canny/job.hpp"
#include "gpu/gray/job.hpp"
#include "gpu/label/job.hpp"
#include "gpu/runtime/text.hpp"
#include "gpu/sobel/job.hpp"

namespace kernelscope::detail {

#define VERSION(operation, name) \
  namespace operation {          \
  Rung<Job> name();              \
  }
#include "gpu/ladders.def"
#undef VERSION

namespace {

constexpr std::array all_operations{Operation::gray,  Operation::blur,  Operation::sobel,
                                    Operation::canny, Operation::label, Operation::boxes};
constexpr std::array<std::string_view, all_operations.size()> operation_names{
    "gray", "blur", "sobel", "canny", "label", "boxes"};

struct Ladder {
  std::vector<std::shared_ptr<const RungBase>> rungs;
  std::vector<const Version*> versions;
};

using Ladders = std::array<Ladder, all_operations.size()>;

template <class Job>
void add(Ladders& ladders, Operation operation, std::string_view name, Rung<Job> rung) {
  rung.version.operation = operation;
  rung.version.name = name;
  Ladder& ladder = ladders.at(static_cast<std::size_t>(operation));
  ladder.rungs.push_back(std::make_shared<Rung<Job>>(std::move(rung)));
  ladder.versions.push_back(&ladder.rungs.back()->version);
}

const Ladder& ladder_of(Operation wanted) {
  static const Ladders ladders = [] {
    Ladders built;
#define VERSION(operation, name) add(built, Operation::operation, #name, operation::name());
#include "gpu/ladders.def"
#undef VERSION
    return built;
  }();
  return ladders.at(static_cast<std::size_t>(wanted));
}

void append_name(std::string& list, std::string_view name) {
  list.append(list.empty() ? "" : ", ").append(name);
}

}  // namespace

const RungBase& find_rung(Operation operation, std::string_view name) {
  std::string names;
  for (const auto& rung : ladder_of(operation).rungs) {
    if (rung->version.name == name) return *rung;
    append_name(names, rung->version.name);
  }
  throw ArgumentError(
      concat(name_of(operation), " has no version '", name, "'; its versions are ", names));
}

}  // namespace kernelscope::detail

namespace kernelscope {

using detail::concat;

std::span<const Operation> operations() { return detail::all_operations; }

std::string_view name_of(Operation operation) {
  return detail::operation_names.at(static_cast<std::size_t>(operation));
}

Operation find_operation(std::string_view name) {
  std::string names;
  for (const Operation operation : operations()) {
    if (name_of(operation) == name) return operation;
    detail::append_name(names, name_of(operation));
  }
  throw ArgumentError(concat("there is no operation '", name, "'; the operations are ", names));
}

std::span<const Version* const> versions(Operation operation) {
  return detail::ladder_of(operation).versions;
}

const Version& find_version(Operation operation, std::string_view name) {
  return detail::find_rung(operation, name).version;
}

bool BlockRule::accepts(BlockShape block) const {
  return preferred.threads() > 0 && block.width >= 1 && block.width <= max_width &&
         block.width % width_step == 0 && block.height >= 1 &&
         block.height <= max_threads / block.width && block.threads() % threads_step == 0;
}

std::vector<BlockShape> BlockRule::accepted() const {
  std::vector<BlockShape> shapes;
  for (int width = width_step; width <= max_width; width += width_step) {
    for (int height = 1; height <= max_threads / width; ++height) {
      if (accepts({width, height})) shapes.push_back({width, height});
    }
  }
  return shapes;
}

std::string BlockRule::describe() const {
  if (preferred.threads() == 0) return "no block shape, as it runs on the CPU";
  std::string text = concat("1 to ", max_threads, " threads");
  if (threads_step > 1) text += concat(" in multiples of ", threads_step);
  if (width_step == max_width) return concat(text, ", ", max_width, " wide");
  if (width_step > 1) text += concat(", a multiple of ", width_step, " wide");
  if (max_width < max_threads) text += concat(", at most ", max_width, " wide");
  return text;
}

}  // namespace kernelscope
