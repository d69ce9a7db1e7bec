// The bytes of a file, read on demand so that a header can be judged before the rest is touched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "app/base/descriptor.hpp"
#include "app/io/image.hpp"

namespace kernelscope::io {

// Throws causes without the file's name. Files are read rather than mapped: pixels then reach the
// caller's buffer in one copy, and a file that shrinks meanwhile is an error, not a signal.
class InputFile {
 public:
  // A pipe is read whole at once. "-" is standard input.
  explicit InputFile(const std::string& path);

  // Bytes that the caller keeps alive.
  InputFile(const void* bytes, std::size_t size);

  [[nodiscard]] std::uint64_t size() const { return size_; }

  // Fewer bytes than asked at the end of the file. Valid until the next call.
  std::string_view peek(std::uint64_t offset, std::size_t count);
  std::string_view all() { return peek(0, size_); }

  // These throw where the file is too short.
  void require(std::uint64_t offset, std::uint64_t count) const;
  void read(std::uint64_t offset, void* target, std::size_t count);
  std::uint32_t little_endian(std::uint64_t offset, int bytes);

 private:
  void read_file(std::uint64_t offset, void* target, std::size_t count) const;
  [[nodiscard]] bool in_window(std::uint64_t offset, std::size_t count) const;

  Descriptor file_;
  std::uint64_t size_ = 0;
  Buffer cache_;
  std::string_view window_;
  std::uint64_t window_offset_ = 0;
};

// All of a file or a pipe. Past the limit it throws a cause that names `what`, such as "a preset".
std::string read_whole(const std::string& path, std::size_t most_mebibytes, std::string_view what);

inline const std::uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const std::uint8_t*>(text.data());
}

inline std::string_view text_of(const void* bytes, std::size_t count) {
  return {static_cast<const char*>(bytes), count};
}

}  // namespace kernelscope::io
