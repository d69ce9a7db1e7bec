// A new folder that is removed, with all that it holds, when its owner goes.
#pragma once

#include <string>
#include <string_view>

namespace kernelscope {

class TemporaryFolder {
 public:
  // Throws a FileError.
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string operator/(std::string_view name) const;

 private:
  std::string path_;
};

}  // namespace kernelscope
