#include "app/code/version_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "app/base/embedded.hpp"
#include "app/base/text.hpp"

namespace kernelscope {
namespace {

std::vector<std::string> includes_of(std::string_view file) {
  std::vector<std::string> includes;
  for (const std::string_view line : split_lines(embedded_file(file))) {
    const std::string_view name = text_after(line, "#include \"");
    if (!name.empty()) includes.emplace_back(name.substr(0, name.find('"')));
  }
  return includes;
}

bool is_a_version(std::string_view file) {
  return std::ranges::any_of(operations(), [&](Operation operation) {
    return std::ranges::any_of(versions(operation), [&](const Version* version) {
      return file == fmt::format("gpu/{}/{}.cu", name_of(operation), version->name);
    });
  });
}

// A .cu file that is no version defines what its first include declares.
bool defines(std::string_view file, const std::string& header) {
  if (!file.ends_with(".cu")) return false;
  const std::vector<std::string> includes = includes_of(file);
  return !includes.empty() && includes.front() == header && !is_a_version(file);
}

}  // namespace

std::vector<std::string> files_of(const Version& version) {
  const std::string folder = fmt::format("gpu/{}/", name_of(version.operation));
  std::deque<std::string> files = {
      fmt::format("{}{}.{}", folder, version.name, version.on_gpu() ? "cu" : "cpp")};
  const auto add = [&](std::string_view file) {
    if (!embedded_file(file).empty() && std::ranges::count(files, file) == 0)
      files.emplace_back(file);
  };
  for (std::size_t next = 0; next < files.size();) {
    const std::string& file = files[next++];
    for (const std::string& header : includes_of(file)) add(header);
    for (const std::string_view other : embedded_names()) {
      if (version.on_gpu() && other.starts_with("gpu/") && defines(other, file)) add(other);
    }
  }
  std::ranges::stable_partition(files,
                                [&](const std::string& file) { return file.starts_with(folder); });
  return {files.begin(), files.end()};
}

}  // namespace kernelscope
