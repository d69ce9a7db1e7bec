// The state behind an Operator: its version, block shape, device and memory.
#pragma once

#include <cstddef>
#include <vector>

#include "gpu/engine/deep_intensities.hpp"
#include "gpu/engine/setup.hpp"
#include "kernelscope/any_operator.hpp"

namespace kernelscope::detail {

class Engine {
 public:
  Engine(Operation operation, Size max_size, u32 capacity, const Options& options)
      : Engine(find_rung(operation, options.version), max_size, capacity, options) {}
  Engine(const Rung& rung, Size max_size, u32 capacity, const Options& options);

  [[nodiscard]] const Version& version() const { return rung_.version; }
  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] Size max_size() const { return setup_.max_size(); }
  [[nodiscard]] int device() const { return setup_.device(); }
  [[nodiscard]] BlockShape block() const { return block_; }
  [[nodiscard]] std::size_t workspace_bytes() const { return workspace_.size(); }
  [[nodiscard]] std::vector<AnyView> scratch_images(Size image) const;
  void set_block(BlockShape block);
  void set_observer(LaunchObserver* observer) { observer_ = observer; }

  // Versions choose their design by it, so tests lower it to try the large ones on small images.
  int set_multiprocessors(int count) { return setup_.set_multiprocessors(count); }

  // Later calls leave their figures there, which saves the caller a copy.
  void set_figures(u32* figures) { figures_ = figures; }

  // Later calls have these as their Call::offsets.
  void set_offsets(const int* offsets) { offsets_ = offsets; }

  void run(const AnyView& input, const AnyView& output, const Values& values, Stream stream,
           const AnyView& second = {}, const Values* partner = nullptr);

  [[nodiscard]] const u32* figures() const { return figures_; }
  [[nodiscard]] const Rows& rows() const { return rows_; }
  // Beside each row, if the last call's intensity was of Depth::any. Otherwise null.
  [[nodiscard]] const Intensity* intensities() const {
    return has_deep_intensities_ ? deep_intensities_.results : nullptr;
  }

  // In engine_results.cpp.
  [[nodiscard]] Table table() const;
  [[nodiscard]] Findings download(Stream stream) const;

 private:
  [[nodiscard]] bool has_table() const { return description_.output == Kind::table; }
  [[nodiscard]] bool takes_turns() const { return setup_.max_batch() > turn_images_; }
  void allocate_workspace(const Options& options);
  void take_results(Arena& arena);
  void run_turns(const Call& batch, Stream stream) const;
  void run_turn(const Call& batch, int first, int thread, Stream stream) const;
  void run_on_threads(const Call& batch) const;

  const Rung& rung_;
  const Description& description_;
  Setup setup_;
  BlockShape block_;
  LaunchObserver* observer_ = nullptr;
  // A version takes a batch in turns, and the threads of `cpu` take theirs at the same time.
  int turn_images_ = 1;
  u32 turn_capacity_ = 0;
  int threads_ = 1;
  int images_run_ = 1;
  bool ran_deep_ = false;
  bool has_deep_intensities_ = false;
  Buffer workspace_;  // an equal part for each thread
  Buffer results_;
  mutable Buffer staging_;  // for downloads
  u32* figures_ = nullptr;
  const int* offsets_ = nullptr;
  u32* image_zero_ = nullptr;  // the image of every row, unless the object takes batches
  Rows rows_ = {};
  DeepIntensities deep_intensities_;
  std::vector<Rows> turn_rows_;  // for each thread
};

// In append_rows.cu: adds one turn's rows to the batch's. Its images count from `first_image`.
void append_rows(const Rows& from, u32 first_image, const Rows& to, Memory memory,
                 const Context& context);

}  // namespace kernelscope::detail
