// A record of how an output was made. It is an extended attribute of the file, so the file's bytes
// and its folder hold nothing extra. A file system or a copy that drops it leaves a file with none.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "kernelscope/any_view.hpp"

namespace kernelscope::io {

// The length and the checksum of a file's bytes.
struct Digest {
  void add(std::string_view bytes);

  std::uint64_t size = 0;
  std::uint32_t checksum = 0;

  friend bool operator==(const Digest&, const Digest&) = default;
};

// Of the types and pixels of images on the host, in hex digits.
std::string checksum_of(std::initializer_list<AnyView> images);

struct Stamp {
  std::uint64_t recipe = 0;  // a hash of all the settings that decided the bytes
  bool is_overlay = false;
  Digest digest = {};
};

// Any text that differs where the settings do.
std::uint64_t hash_of_recipe(std::string_view recipe);

void write_stamp(int descriptor, const Stamp& stamp);
std::optional<Stamp> read_stamp(const std::string& path);

// Empty too if the file's bytes have changed since it was stamped.
std::optional<Stamp> read_intact_stamp(const std::string& path);

}  // namespace kernelscope::io
