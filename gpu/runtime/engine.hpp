// The state behind an Operator: its version, block shape and memory.
#pragma once

#include <cstddef>
#include <string_view>

#include "gpu/runtime/rung.hpp"

namespace kernelscope::detail {

// The bytes that a view covers.
struct Region {
  const void* data;
  Size size;
  std::size_t pitch;
  int pixel_bytes;
  int alignment;
  Memory memory;
};

template <class Pixel, Memory memory>
Region region_of(View<Pixel, memory> view) {
  return {view.data, view.size(), view.pitch, sizeof(Pixel), sizeof(Pixel), memory};
}

class Engine {
 public:
  Engine(Operation operation, Size max_size, u32 capacity, const Options& options);

  static Engine& of(Operator& owner) { return *owner.engine_; }

  [[nodiscard]] const Version& version() const { return rung_.version; }
  [[nodiscard]] Size max_size() const { return max_size_; }
  [[nodiscard]] u32 capacity() const { return context_.capacity; }
  [[nodiscard]] BlockShape block() const { return context_.block; }
  [[nodiscard]] std::size_t workspace_bytes() const { return workspace_.size(); }
  void set_block(BlockShape block);
  void set_observer(LaunchObserver* observer) { context_.observer = observer; }

  // Zeroed room, in the version's memory, for results that are not images.
  void allocate_results(std::size_t bytes);
  [[nodiscard]] std::byte* results() const { return results_.data(); }
  void download(const void* result, void* to, std::size_t bytes, Stream stream) const;

  void check_view(const Region& view, std::string_view role) const;
  void check_views(const Region& input, const Region& output) const;

  template <class Job>
  void run(const Job& job, Size image, Stream stream) const {
    Context context = context_;
    context.image = image;
    context.stream = stream;
    static_cast<const Rung<Job>&>(rung_).run(job, context);
  }

 private:
  [[nodiscard]] Buffer allocate(std::size_t bytes) const;
  [[noreturn]] void refuse(std::string_view why) const;

  const RungBase& rung_;
  Size max_size_;
  Context context_{};
  Buffer workspace_;
  Buffer results_;
};

}  // namespace kernelscope::detail
