#include "app/base/temporary_folder.hpp"

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "app/base/fail.hpp"

namespace kernelscope {

TemporaryFolder::TemporaryFolder()
    : path_(absolute(std::filesystem::temp_directory_path()) / "kernelscope-XXXXXX") {
  if (::mkdtemp(path_.data()) == nullptr) throw FileError(path_, system_message(errno));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TemporaryFolder::operator/(std::string_view name) const {
  return fmt::format("{}/{}", path_, name);
}

}  // namespace kernelscope
