// The memory of one rung on the GPU, with a guard before and after each part.
#pragma once

#include <cstddef>
#include <vector>

#include "app/trace/recorder.hpp"
#include "app/user_kernel/core/schedule.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope::user_kernel {

// They go by their places in the plan. Everything is queued on the stream.
class Buffers {
 public:
  explicit Buffers(Stream stream) : stream_(stream) {}

  // Keeps those that have the right size already. The plan outlives the other calls.
  void allocate(const Plan& plan, const Schedule& schedule);

  [[nodiscard]] std::byte* address(int place) const { return addresses_.at(place); }
  [[nodiscard]] std::span<std::byte* const> addresses() const { return addresses_; }
  [[nodiscard]] const Region& region(int place) const { return parts_.at(place).region; }
  [[nodiscard]] int place_of(const ks::internal::Buffer& buffer) const;

  void upload(int place, const std::byte* from) const;
  void download(int place, void* to) const;

  // Leaves nothing of an earlier run for the next to use, and makes a pixel that it skips wrong.
  // It is for the buffers that set-up fills, or else for the rest.
  void reset(bool is_before_setup = false) const;

  // Waits, and throws a Crashed if a guard was written.
  void check_guards() const;

  // Those with a value for each pixel of the input or of the output.
  [[nodiscard]] std::vector<trace::Surface> surfaces(const AnyView& input) const;

 private:
  struct Part {
    Region region = {};
    std::size_t guard = 0;
    Buffer memory = {};
    bool is_filled_by_setup = false;
  };

  Stream stream_;
  const Plan* plan_ = nullptr;
  std::vector<Part> parts_;
  std::vector<std::byte*> addresses_;
};

}  // namespace kernelscope::user_kernel
