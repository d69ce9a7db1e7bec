// How a version is written: a Rung describes it, and its run function gets a Job and a Context.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <string_view>
#include <type_traits>

#include "gpu/runtime/grids.hpp"
#include "gpu/runtime/plane.hpp"
#include "gpu/runtime/side_by_side.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope::detail {

// Hands out consecutive aligned parts of a workspace. With no base it only adds up their sizes.
class Arena {
 public:
  Arena(std::byte* base, Size image, int images, u32 capacity)
      : image(image), images(images), capacity(capacity), base_(base) {}

  template <class T>
  T* take(std::size_t count) {
    T* const part = base_ != nullptr ? reinterpret_cast<T*>(base_ + used_) : nullptr;
    used_ += aligned_pitch(count * sizeof(T));
    return part;
  }

  // Memory that is zero before the first call, and that every call leaves so. It comes before all
  // that depends on the images.
  template <class T>
  T* take_zeros(std::size_t count) {
    T* const part = take<T>(count);
    zeros_ = used_;
    return part;
  }

  // One value for each pixel.
  template <class T>
  Plane<T> take_plane() {
    const std::size_t pitch = aligned_pitch(image.width * sizeof(T));
    const std::size_t stride = pitch * image.height;
    T* const data = take<T>(stride / sizeof(T) * images);
    if (on_plane != nullptr) (*on_plane)(data, pitch, sizeof(T));
    return {data, image.width, image.height, pitch, images, stride};
  }

  [[nodiscard]] std::size_t used() const { return used_; }
  [[nodiscard]] std::size_t zeros() const { return zeros_; }  // the bytes that must start as zero

  Size image;
  int images;
  u32 capacity;
  const std::function<void(void* data, std::size_t pitch, int pixel_bytes)>* on_plane = nullptr;

 private:
  std::byte* base_;
  std::size_t used_ = 0;
  std::size_t zeros_ = 0;
};

// A version's scratch memory is a struct that takes its parts from an Arena. Fewer or smaller
// images must not need more of it.
template <class Scratch>
void reserve(Arena& arena) {
  static_cast<void>(Scratch(arena));
}

// For a version whose calls each use one of several kinds of scratch memory.
template <class... Scratch>
void reserve_largest(Arena& arena) {
  const auto after = [&](void (*take)(Arena&)) {
    Arena own = arena;
    take(own);
    return own;
  };
  arena = std::ranges::max({after(reserve<Scratch>)...}, {}, &Arena::used);
}

// Everything about a call but its job.
struct Context {
  Size image;
  int images;
  BlockShape block;
  Stream stream;
  std::byte* workspace;
  u32 capacity;
  int multiprocessors;
  int shared_bytes;  // the most that a grid may ask for, of a kernel with few shared variables
  bool can_start_early;
  LaunchObserver* observer;
  int sample_bytes = 1;     // of the input
  bool only_lists = false;  // the observer hears of each launch, and CUDA of nothing

  template <class Scratch>
  [[nodiscard]] Scratch scratch() const {
    Arena arena(workspace, image, images, capacity);
    return Scratch(arena);
  }

  // The chosen block shape laid over the image.
  [[nodiscard]] Grid grid(Size pixels_per_thread = {1, 1}) const {
    return grid(SideBySide{}, pixels_per_thread);
  }

  // The same over a batch, where a thread owns one of its units.
  [[nodiscard]] Grid grid(const SideBySide& batch, Size pixels_per_thread) const {
    return shaped(tile_grid(
        batch.covering(image, pixels_per_thread.width), block,
        {block.width * pixels_per_thread.width, block.height * pixels_per_thread.height}));
  }

  // A checked launch on the caller's stream.
  template <class... Parameters>
  void launch(std::string_view stage, void (*kernel)(Parameters...), const Grid& grid,
              std::type_identity_t<Parameters>... arguments) const {
    std::array<void*, sizeof...(Parameters)> addresses{static_cast<void*>(&arguments)...};
    enqueue({stage, reinterpret_cast<const void*>(kernel), grid}, addresses.data());
  }

  void enqueue(const Launch& launch, void** arguments) const;

  void clear(void* device_memory, std::size_t bytes) const;

  // Waits for the stream, then reads and clears a flag that kernels set.
  [[nodiscard]] bool take_flag(u32* device_flag) const;
};

struct Call;

// A version's function, whatever its type of Job. Each Job has an `of` that makes it from a call.
struct Run : std::function<void(const Call&, const Context&)> {
  Run() = default;
  Run(void (*run)(const Call&, const Context&)) : function(run) {}

  template <class Job>
  Run(void (*run)(const Job&, const Context&))
      : function([run](const Call& call, const Context& context) { run(Job::of(call), context); }) {
  }
};

// The table fills in the version's operation and name.
struct Rung {
  Version version;
  Run run;
  void (*reserve)(Arena&) = nullptr;
  // For an input deeper than 8 bits, or for ids where the first reads a mask. Both use one
  // workspace, so neither may take zeros.
  Run run_deep = {};
  void (*reserve_deep)(Arena&) = nullptr;
};

const Rung& find_rung(Operation operation, std::string_view name);

}  // namespace kernelscope::detail
