// The state behind an Operator: its version, block shape, device and memory.
#pragma once

#include <cstddef>
#include <string_view>

#include "gpu/runtime/call.hpp"
#include "gpu/runtime/rung.hpp"
#include "kernelscope/any_operator.hpp"

namespace kernelscope::detail {

class Engine {
 public:
  Engine(Operation operation, Size max_size, u32 capacity, const Options& options);

  [[nodiscard]] const Version& version() const { return rung_.version; }
  [[nodiscard]] Size max_size() const { return max_size_; }
  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] BlockShape block() const { return context_.block; }
  [[nodiscard]] std::size_t workspace_bytes() const { return workspace_.size(); }
  [[nodiscard]] std::vector<AnyView> scratch_images(Size image) const;
  void set_block(BlockShape block);
  void set_observer(LaunchObserver* observer) { context_.observer = observer; }

  void run(const AnyView& input, const AnyView& output, const Values& values, Stream stream,
           const AnyView& second = {});

  [[nodiscard]] const u32* figures() const { return results_.figures; }
  [[nodiscard]] const Rows& rows() const { return results_.rows; }
  [[nodiscard]] Table table() const;
  [[nodiscard]] Findings download(Stream stream) const;

 private:
  // What calls give beside images.
  struct Results {
    u32* figures = nullptr;
    Rows rows = {};
    u32* images = nullptr;  // of each row; a lone 0 unless the object takes batches
    Rows one_image = {};    // where each image of a batch leaves its rows
  };

  [[nodiscard]] Results take_results(Arena& arena) const;
  [[nodiscard]] Buffer allocate(std::size_t bytes, const Options& options) const;
  template <class T>
  [[nodiscard]] std::vector<T> fetch(const T* from, std::size_t count, Stream stream) const;
  [[nodiscard]] bool gathers_rows() const { return results_.one_image.count != nullptr; }

  const ErasedRung& rung_;
  const Description& description_;
  Size max_size_;
  int max_batch_;
  int device_ = -1;
  int images_run_ = 1;
  Context context_{};
  Buffer workspace_;
  Buffer results_memory_;
  Results results_;
};

// Throws an ArgumentError that begins with the version's name.
[[noreturn]] void refuse(const Version& version, std::string_view why);

// In view_checks.cpp.
void check_views(const Version& version, const Call& batch, Size max_size, int max_batch);

// In append_rows.cu: adds one image's rows to the batch's. The first image's replace them.
void append_rows(const Rows& from, u32 image, const Rows& to, u32* images, Memory memory,
                 const Context& context);

}  // namespace kernelscope::detail
