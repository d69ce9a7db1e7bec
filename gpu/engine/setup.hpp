// What an object was made for: its version, its largest call and its device.
#pragma once

#include <string_view>
#include <utility>

#include "gpu/runtime/call.hpp"
#include "gpu/runtime/check.hpp"
#include "gpu/runtime/rung.hpp"

namespace kernelscope::detail {

class Setup {
 public:
  // Errors begin with `work` and the version's name.
  Setup(std::string_view work, const Version& version, Size max_size, const Options& options);

  [[nodiscard]] const Version& version() const { return version_; }
  [[nodiscard]] Size max_size() const { return max_size_; }
  [[nodiscard]] int max_batch() const { return max_batch_; }
  [[nodiscard]] Depth depth() const { return depth_; }
  [[nodiscard]] int device() const { return device_; }  // below 0 for a CPU version
  int set_multiprocessors(int count) { return std::exchange(code_.multiprocessors, count); }

  // As much as the arena has handed out.
  [[nodiscard]] Buffer allocate(const Arena& counted, const Options& options) const;

  // With no workspace yet.
  [[nodiscard]] Context context_for(const AnyView& input, Stream stream) const;

  // These throw an ArgumentError.
  [[noreturn]] void refuse(std::string_view why) const;
  [[noreturn]] void refuse_block(BlockShape block) const;

  // In view_checks.cpp. All but the last leave the pixels' types to the caller.
  void check_input(const AnyView& input) const;
  void check_beside(const AnyView& input, const AnyView& other, std::string_view role) const;
  void check_output(const AnyView& input, const AnyView& output) const;
  void check(const Call& call) const;

 private:
  void check_layout(const AnyView& view, std::string_view role) const;

  std::string_view work_;
  const Version& version_;
  Size max_size_;
  int max_batch_;
  Depth depth_;
  int device_ = -1;
  LoadedCode code_;
};

// Every later call has at most that much shared memory a block, so that tests on a large GPU take
// the branches that small ones do.
void limit_shared_bytes(int bytes);

// The most images of that size that kernels can number at once. It is at least 1.
int most_images_at_once(Size image);

}  // namespace kernelscope::detail
