// Pipes and devices, which can be read only once and may never deliver.
#include "app/io/pipe.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>

#include <array>
#include <cerrno>
#include <filesystem>

#include "app/base/fail.hpp"

namespace kernelscope::io {
namespace {

constexpr int patience_ms = 50;

void append(const Descriptor& copy, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(copy.get(), bytes.data(), bytes.size());
    if (written < 0) fail_to_read();
    bytes.remove_prefix(written);
  }
}

}  // namespace

bool is_pipe(const std::string& path) {
  std::error_code missing;
  return path == "-" || std::filesystem::is_other(path, missing);
}

Descriptor spool(const std::string& path, const std::stop_token& stop,
                 const WantsMore& wants_more) {
  // Opening a FIFO would otherwise wait for a writer, past any request to stop.
  const Descriptor pipe(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                    : ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (pipe.get() < 0) fail_to_read();
  Descriptor copy(::memfd_create("pipe", MFD_CLOEXEC));
  if (copy.get() < 0) fail_to_read();
  std::array<char, 1U << 16U> part{};
  for (std::size_t total = 0;;) {
    if (stop.stop_requested()) fail("reading it was given up");
    pollfd ready = {pipe.get(), POLLIN, 0};
    if (::poll(&ready, 1, patience_ms) <= 0) continue;
    const ssize_t got = ::read(pipe.get(), part.data(), part.size());
    if (got == 0) return copy;
    if (got < 0 && errno != EINTR && errno != EAGAIN) fail_to_read();
    if (got < 0) continue;
    append(copy, {part.data(), static_cast<std::size_t>(got)});
    total += got;
    if (wants_more && !wants_more(copy, total)) return copy;
  }
}

std::string path_of(const Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.get()); }

}  // namespace kernelscope::io
