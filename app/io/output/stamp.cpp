// A record of how an output was made.
#include "app/io/output/stamp.hpp"

#include <fmt/format.h>
#include <libdeflate.h>
#include <sys/xattr.h>

#include <array>
#include <functional>
#include <sstream>

#include "app/io/input_file.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope::io {
namespace {

constexpr const char* stamp_attribute = "user.kernelscope";

Digest digest_of(InputFile& file) {
  constexpr std::size_t piece = std::size_t{1} << 20U;
  Digest digest;
  while (digest.size < file.size()) digest.add(file.peek(digest.size, piece));
  return digest;
}

}  // namespace

void Digest::add(std::string_view bytes) {
  size += bytes.size();
  if (!bytes.empty()) checksum = libdeflate_crc32(checksum, bytes.data(), bytes.size());
}

std::string checksum_of(std::initializer_list<AnyView> images) {
  Digest digest;
  for (const AnyView& batch : images) {
    if (batch.empty()) continue;
    digest.add(fmt::format("{} {} {}", batch.size.width, channel_count(batch.channels),
                           bytes_of(batch.sample)));
    for (int image = 0; image < batch.count; ++image) {
      for (int y = 0; y < batch.size.height; ++y)
        digest.add({reinterpret_cast<const char*>(batch.image(image).row(y)), batch.row_bytes()});
    }
  }
  return fmt::format("{:08x}", digest.checksum);
}

std::uint64_t hash_of_recipe(std::string_view recipe) {
  return std::hash<std::string_view>()(recipe);
}

void write_stamp(int descriptor, const Stamp& stamp) {
  const std::string text = fmt::format("{} {:d} {} {}", stamp.recipe, stamp.is_overlay,
                                       stamp.digest.size, stamp.digest.checksum);
  ::fsetxattr(descriptor, stamp_attribute, text.data(), text.size(), 0);
}

std::optional<Stamp> read_stamp(const std::string& path) {
  std::array<char, 100> text{};
  if (::getxattr(path.c_str(), stamp_attribute, text.data(), text.size() - 1) < 0) return {};
  Stamp stamp;
  std::istringstream fields(text.data());
  fields >> stamp.recipe >> stamp.is_overlay >> stamp.digest.size >> stamp.digest.checksum;
  return fields ? std::optional(stamp) : std::nullopt;
}

std::optional<Stamp> read_intact_stamp(const std::string& path) try {
  const std::optional<Stamp> stamp = read_stamp(path);
  if (!stamp) return std::nullopt;
  InputFile file(path);
  return file.size() == stamp->digest.size && digest_of(file) == stamp->digest ? stamp
                                                                               : std::nullopt;
} catch (const Error&) {
  return std::nullopt;  // a file that cannot be read is not known to be intact
}

}  // namespace kernelscope::io
