#include "app/user_kernel/channel.hpp"

#include <sys/mman.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstring>

namespace kernelscope::user_kernel {
namespace {

[[noreturn]] void throw_errno(const std::string& doing) {
  throw Error(doing + ": " + std::strerror(errno));
}

// `step(done, left)` moves some of the bytes, as send() and recv() do.
template <class Step>
void transfer(std::size_t bytes, Step step) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t moved = step(done, bytes - done);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) throw HungUp();
    done += moved;
  }
}

}  // namespace

Descriptor checked_descriptor(int number) {
  if (number < 0) throw_errno("preparing a process for your kernel");
  return Descriptor(number);
}

void Channel::hang_up() const { shutdown(socket_.get(), SHUT_RDWR); }

void Channel::send_bytes(const void* data, std::size_t bytes) const {
  transfer(bytes, [&](std::size_t done, std::size_t left) {
    return ::send(socket_.get(), static_cast<const char*>(data) + done, left, MSG_NOSIGNAL);
  });
}

void Channel::receive_bytes(void* data, std::size_t bytes) const {
  transfer(bytes, [&](std::size_t done, std::size_t left) {
    return recv(socket_.get(), static_cast<char*>(data) + done, left, 0);
  });
}

std::byte* SharedMemory::map(std::size_t bytes) {
  if (bytes == bytes_) return data_;
  unmap();
  void* const data = ftruncate(descriptor(), static_cast<off_t>(bytes)) == 0
                         ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor(), 0)
                         : MAP_FAILED;
  if (data == MAP_FAILED) throw_errno("sharing the image with your kernel's process");
  data_ = static_cast<std::byte*>(data);
  bytes_ = bytes;
  return data_;
}

void SharedMemory::unmap() {
  if (data_ != nullptr) munmap(std::exchange(data_, nullptr), std::exchange(bytes_, 0));
}

}  // namespace kernelscope::user_kernel
