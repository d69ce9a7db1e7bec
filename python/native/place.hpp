// Where a call runs, and the scratch memory that the caller's array library lends it.
#pragma once

#include <cstddef>
#include <functional>
#include <memory_resource>
#include <span>
#include <string>

#include "gpu/runtime/rung.hpp"

namespace kernelscope::python {

// Hands out parts of one block, and asks for others once that is used up. The lender frees them
// all after the call, in the stream's order, so nothing outlives a call or is shared between two.
class Loan : public std::pmr::memory_resource {
 public:
  using Borrow = std::function<std::byte*(std::size_t bytes)>;

  Loan(std::span<std::byte> block, Borrow borrow) : block_(block), borrow_(std::move(borrow)) {}

  // The block that would have served the whole call.
  [[nodiscard]] std::size_t used() const { return used_; }

  // Takes back all that was handed out since used() was that.
  void rewind(std::size_t used) { used_ = used; }

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    const std::size_t start = (used_ + alignment - 1) / alignment * alignment;
    used_ = start + bytes;
    return used_ <= block_.size() ? block_.data() + start : borrow_(bytes);
  }
  void do_deallocate(void* /*data*/, std::size_t /*bytes*/, std::size_t /*alignment*/) override {}
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  std::span<std::byte> block_;
  Borrow borrow_;
  std::size_t used_ = 0;
};

struct Place {
  [[nodiscard]] bool on_gpu() const { return device >= 0; }
  [[nodiscard]] Memory memory() const { return on_gpu() ? Memory::device : Memory::host; }

  [[nodiscard]] std::pmr::memory_resource* allocator() const {
    return on_gpu() ? &loan : allocator_of(Allocation::host);
  }
  [[nodiscard]] Buffer allocate(std::size_t bytes) const { return {allocator(), bytes}; }

  [[nodiscard]] Options options(const std::string& version, int images,
                                Depth depth = Depth::bits8) const {
    return {.version = version,
            .device = device,
            .batch = images,
            .allocator = allocator(),
            .stream = stream,
            .depth = depth};
  }

  // For plain work on that many images.
  [[nodiscard]] detail::Context context(int images) const {
    detail::Context plain{};
    plain.images = images;
    plain.stream = stream;
    return plain;
  }

  // In place.cpp.
  [[nodiscard]] bool is_capturing() const;
  void clear(void* data, std::size_t bytes) const;
  [[nodiscard]] std::uint32_t wait_for(const std::uint32_t* value) const;

  int device;  // below 0 for the host
  Stream stream;
  Loan& loan;
};

}  // namespace kernelscope::python
