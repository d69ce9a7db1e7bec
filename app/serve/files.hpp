// The files that pass between a page and the window. A page knows them only by number, so it can
// name no path.
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "app/base/temporary_folder.hpp"
#include "app/io/output/output_file.hpp"

namespace kernelscope::serve {

inline constexpr std::uint64_t largest_upload = std::uint64_t{2} << 30U;
inline constexpr std::uint64_t most_uploaded = std::uint64_t{8} << 30U;

class NumberedPaths {
 public:
  std::size_t add(std::string path);
  [[nodiscard]] std::optional<std::string> find(std::size_t number) const;

 private:
  mutable std::mutex mutex_;
  std::vector<std::string> paths_;
};

struct TooLarge : Error {
  using Error::Error;
};

// Dropped files, each in a private folder of its own until the program ends.
class Uploads {
 public:
  // `fill` writes that many bytes. Throws TooLarge, an ArgumentError for a name that is no plain
  // file's, or whatever writing throws.
  std::size_t add(const std::string& name, std::uint64_t bytes,
                  const std::function<void(io::OutputFile&)>& fill);
  [[nodiscard]] std::optional<std::string> find(std::size_t number) const {
    return paths_.find(number);
  }
  [[nodiscard]] bool holds(const std::string& canonical_path) const;

 private:
  TemporaryFolder folder_;
  NumberedPaths paths_;
  std::mutex mutex_;
  std::uint64_t bytes_ = 0;
  std::size_t begun_ = 0;
};

}  // namespace kernelscope::serve
