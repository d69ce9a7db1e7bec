#include "app/pipeline/user_kernel/source.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "app/pipeline/user_kernel/kernel.hpp"

namespace kernelscope::user_kernel {
namespace {

// Surrogate pairs, which in a kernel can only decorate a comment, become question marks.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const int unit = static_cast<std::uint8_t>(bytes[big_endian ? i : i + 1]) << 8 |
                     static_cast<std::uint8_t>(bytes[big_endian ? i + 1 : i]);
    const auto tail = [&](int shift) { return static_cast<char>(0x80 | (unit >> shift & 0x3f)); };
    if (unit < 0x80) {
      text += static_cast<char>(unit);
    } else if (unit < 0x800) {
      text += {static_cast<char>(0xc0 | unit >> 6), tail(0)};
    } else if (unit >= 0xd800 && unit < 0xe000) {
      text += '?';
    } else {
      text += {static_cast<char>(0xe0 | unit >> 12), tail(6), tail(0)};
    }
  }
  return text;
}

std::string decode(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe")) return from_utf16(bytes.substr(2), false);
  if (bytes.starts_with("\xfe\xff")) return from_utf16(bytes.substr(2), true);
  return std::string(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0));
}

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

std::string normalise_source(std::string_view bytes) {
  std::string text;
  char previous = 0;
  for (const char c : decode(bytes)) {
    if (c != '\n' || previous != '\r') text += c == '\r' ? '\n' : c;
    previous = c;
  }
  if (!text.ends_with('\n')) text += '\n';
  return text;
}

}  // namespace kernelscope::user_kernel
