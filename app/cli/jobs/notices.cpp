#include "app/cli/jobs/notices.hpp"

#include <fmt/format.h>

#include "app/cli/console.hpp"

namespace kernelscope::cli {

void Notices::add(const std::string& path, const std::string& notice) {
  if (++counts_[notice] == 1) say_(fmt::format("{}: {}", path, notice));
}

void Notices::sum_up() const {
  for (const auto& [notice, count] : counts_) {
    if (count > 1) say_(fmt::format("{} in all: {}", counted(count, unit_), notice));
  }
}

}  // namespace kernelscope::cli
