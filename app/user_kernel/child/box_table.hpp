// The hash table on the GPU into which a user's boxes kernel votes.
#pragma once

#include <optional>
#include <vector>

#include "app/user_kernel/core/format.hpp"
#include "kernelscope/kernelscope.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope::user_kernel {

class BoxTable {
 public:
  // `size` is a power of two.
  BoxTable(std::uint32_t size, Stream stream);

  [[nodiscard]] ks::internal::Table view() const { return {slots_.as<Slot>(), size_}; }

  void enqueue_clear() const;

  // Sorted by id, or nothing if the table was too small to be right and quick.
  [[nodiscard]] std::optional<std::vector<Box>> download() const;

 private:
  using Slot = ks::internal::Slot;
  void copy(const void* from, void* to) const;

  std::uint32_t size_;
  Stream stream_;
  Buffer slots_;
  Buffer empty_slots_;
};

}  // namespace kernelscope::user_kernel
