#include "app/pipeline/live/results.hpp"

namespace kernelscope::live {

std::vector<const Version*> ladder_of(Operation operation, const user_kernel::Kernel* kernel) {
  const auto built_in = versions(operation);
  std::vector<const Version*> ladder(built_in.begin(), built_in.end());
  if (kernel != nullptr && kernel->version.operation == operation) {
    ladder.push_back(&kernel->version);
  }
  return ladder;
}

Settings with_version(const Request& request, std::string_view name) {
  Settings settings = request.settings;
  settings.version = name;
  settings.block.reset();
  const bool is_users = request.kernel && request.kernel->version.name == name;
  settings.user_kernel = is_users ? request.kernel : nullptr;
  return settings;
}

}  // namespace kernelscope::live
