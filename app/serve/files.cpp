#include "app/serve/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <filesystem>

namespace kernelscope::serve {

std::size_t NumberedPaths::add(std::string path) {
  const std::scoped_lock lock(mutex_);
  paths_.push_back(std::move(path));
  return paths_.size() - 1;
}

std::optional<std::string> NumberedPaths::find(std::size_t number) const {
  const std::scoped_lock lock(mutex_);
  return number < paths_.size() ? std::optional(paths_[number]) : std::nullopt;
}

std::size_t Uploads::add(const std::string& name, std::uint64_t bytes,
                         const std::function<void(io::OutputFile&)>& fill) {
  const auto is_odd = [](unsigned char letter) { return letter == '/' || letter < ' '; };
  if (name.empty() || name == "." || name == ".." || name.size() > NAME_MAX ||
      std::ranges::any_of(name, is_odd))
    throw ArgumentError("an upload needs a file's name, with no folder");
  if (bytes > largest_upload) {
    throw TooLarge(fmt::format("an upload has at most {} GiB; copy it to the server instead",
                               largest_upload >> 30U));
  }
  std::unique_lock lock(mutex_);
  if (bytes_ + bytes > most_uploaded) {
    throw TooLarge(fmt::format("all uploads together have at most {} GiB; start the window again",
                               most_uploaded >> 30U));
  }
  bytes_ += bytes;
  const std::string path = folder_ / fmt::format("{}/{}", begun_++, name);
  lock.unlock();
  try {
    io::OutputFile file(path);
    fill(file);
    return paths_.add(file.commit());
  } catch (const std::exception&) {
    lock.lock();
    bytes_ -= bytes;
    throw;
  }
}

bool Uploads::holds(const std::string& canonical_path) const {
  std::error_code missing;
  const std::string folder = std::filesystem::canonical(folder_.path(), missing);
  return !missing && canonical_path.starts_with(folder + '/');
}

}  // namespace kernelscope::serve
