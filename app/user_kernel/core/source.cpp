#include "app/user_kernel/core/source.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "app/base/text.hpp"
#include "app/user_kernel/core/errors.hpp"

namespace kernelscope::user_kernel {
namespace {

void add_includes(std::string_view source, const std::string& folder, Includes& found) {
  constexpr std::string_view word = "include";
  for (std::size_t at = source.find(word); at != source.npos; at = source.find(word, at + 1)) {
    const std::size_t open = source.find_first_not_of(" \t", at + word.size());
    if (open == source.npos || source[open] != '"') continue;
    const std::string name(source.substr(open + 1, source.find('"', open + 1) - open - 1));
    if (name == "kernelscope.cuh" || found.contains(name)) continue;
    try {
      const std::string path = name.starts_with('/') ? name : folder + name;
      const std::string text = normalise_source(read_source(path));
      add_includes(found[name] = text, folder_of(path), found);
    } catch (const KernelError&) {
      // It may be one of the toolkit's headers, or lie in a comment.
    }
  }
}

}  // namespace

std::string folder_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

Includes read_includes(std::string_view source, const std::string& folder) {
  Includes found;
  add_includes(source, folder, found);
  return found;
}

std::string read_source(const std::string& path) {
  const auto unreadable = [] {
    return KernelError(std::string("cannot read the file: ") + std::strerror(errno));
  };
  struct stat facts{};
  if (stat(path.c_str(), &facts) != 0) throw unreadable();
  if (!S_ISREG(facts.st_mode)) throw KernelError("this is not a file; name a .cu file");
  if (facts.st_size > 16'000'000) throw KernelError("the file is over 16 MB: is it a kernel?");

  std::ifstream file(path, std::ios::binary);
  if (!file) throw unreadable();
  std::string bytes(facts.st_size, '\0');
  file.read(bytes.data(), facts.st_size);
  bytes.resize(file.gcount());
  return bytes;
}

std::string normalise_source(std::string_view bytes) try {
  const std::string decoded = decode_keeping_bytes(bytes);
  std::string text;
  for (const std::string_view line : split_lines(decoded)) text.append(line).append("\n");
  return text.empty() ? "\n" : text;
} catch (const Error& error) {
  throw KernelError(error.what());
}

}  // namespace kernelscope::user_kernel
