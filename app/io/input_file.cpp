// The bytes of a file, through a small cache.
#include "app/io/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "app/base/fail.hpp"
#include "app/io/pipe.hpp"

namespace kernelscope::io {
namespace {

constexpr std::size_t window_bytes = std::size_t{32} << 10U;  // most masks, in one system call

}  // namespace

InputFile::InputFile(const std::string& path)
    : file_(is_pipe(path) ? spool(path) : Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC))) {
  struct stat status = {};
  if (file_.get() < 0 || ::fstat(file_.get(), &status) != 0) fail_to_read();
  if (S_ISDIR(status.st_mode)) fail("this is a folder; name a file in it");
  size_ = status.st_size;
}

InputFile::InputFile(const void* bytes, std::size_t size)
    : size_(size), window_(text_of(bytes, size)) {}

void InputFile::read_file(std::uint64_t offset, void* target, std::size_t count) const {
  for (std::size_t done = 0; done < count;) {
    const ssize_t got = ::pread(file_.get(), static_cast<char*>(target) + done, count - done,
                                static_cast<off_t>(offset + done));
    if (got == 0) fail_cut_short();
    if (got < 0 && errno != EINTR) fail_to_read();
    if (got > 0) done += got;
  }
}

bool InputFile::in_window(std::uint64_t offset, std::size_t count) const {
  return offset >= window_offset_ && offset + count <= window_offset_ + window_.size();
}

std::string_view InputFile::peek(std::uint64_t offset, std::size_t count) {
  if (offset >= size_) return {};
  count = std::min<std::uint64_t>(count, size_ - offset);
  if (!in_window(offset, count)) {
    window_ = {};
    cache_.resize(std::min<std::uint64_t>(std::max(count, window_bytes), size_ - offset));
    read_file(offset, cache_.data(), cache_.size());
    window_ = text_of(cache_.data(), cache_.size());
    window_offset_ = offset;
  }
  return window_.substr(offset - window_offset_, count);
}

void InputFile::require(std::uint64_t offset, std::uint64_t count) const {
  if (offset > size_ || count > size_ - offset) fail_cut_short();
}

void InputFile::read(std::uint64_t offset, void* target, std::size_t count) {
  require(offset, count);
  if (count >= window_bytes && !in_window(offset, count)) {
    read_file(offset, target, count);
  } else if (count > 0) {
    std::memcpy(target, peek(offset, count).data(), count);
  }
}

std::uint32_t InputFile::little_endian(std::uint64_t offset, int bytes) {
  std::uint32_t value = 0;
  read(offset, &value, bytes);
  return value;
}

std::string read_whole(const std::string& path, std::size_t most_mebibytes, std::string_view what) {
  const auto fits = [&](const auto& /*file*/, std::size_t bytes) {
    return bytes <= most_mebibytes << 20U;
  };
  const Descriptor copy = is_pipe(path) ? spool(path, {}, fits) : Descriptor();
  InputFile file(copy.get() >= 0 ? path_of(copy) : path);
  if (!fits(file, file.size()))
    fail("it is too large: {} has at most {} MiB; is this the right file?", what, most_mebibytes);
  return std::string(file.all());
}

}  // namespace kernelscope::io
