#include "app/user_kernel/starter.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "app/base/embedded.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope::user_kernel {
namespace {

std::string_view find_starter(Operation operation) {
  return embedded_file(fmt::format("app/user_kernel/starters/{}.cu", name_of(operation)));
}

[[noreturn]] void cannot_write(const std::string& path, int error) {
  throw Error(fmt::format("{}: cannot write the kernel: {}", path, std::strerror(error)));
}

// False if the file exists already.
bool write_new_file(const std::string& path, std::string_view text) {
  std::FILE* const file = std::fopen(path.c_str(), "wxe");
  if (file == nullptr && errno == EEXIST) return false;
  if (file == nullptr) cannot_write(path, errno);
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if (std::fclose(file) == 0 && written) return true;
  const int error = errno;
  std::remove(path.c_str());
  cannot_write(path, error);
}

}  // namespace

bool has_starter(Operation operation) { return !find_starter(operation).empty(); }

std::string_view starter_source(Operation operation) {
  if (!has_starter(operation)) {
    throw ArgumentError(
        fmt::format("{} takes no kernel of your own, as its table has sums; all the others do",
                    name_of(operation)));
  }
  return find_starter(operation);
}

std::string_view operation_source(std::string_view example) {
  if (example.empty()) return embedded_file("app/user_kernel/starters/operation.cu");
  std::string names;
  for (const Example& each : examples) {
    if (each.name == example)
      return embedded_file(fmt::format("app/user_kernel/examples/{}.cu", example));
    names += fmt::format("{}{}", names.empty() ? "" : ", ", each.name);
  }
  throw ArgumentError(fmt::format("there is no example '{}'; the examples are {}", example, names));
}

std::string write_starter(Operation operation, const std::string& folder) {
  return write_source(starter_source(operation), fmt::format("my_{}", name_of(operation)), folder);
}

std::string write_source(std::string_view source, std::string_view name,
                         const std::string& folder) {
  const std::filesystem::path place = folder.empty() || folder == "."
                                          ? std::filesystem::current_path()
                                          : std::filesystem::absolute(folder);
  std::error_code ignored;  // writing the file reports it
  std::filesystem::create_directories(place, ignored);
  for (int number = 1;; ++number) {
    const std::string suffix = number == 1 ? "" : fmt::format("_{}", number);
    const std::string path = place / fmt::format("{}{}.cu", name, suffix);
    if (write_new_file(path, source)) return path;
  }
}

}  // namespace kernelscope::user_kernel
