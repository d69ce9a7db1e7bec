// One kind of call, on arrays of one layout: all that stays the same from call to call.
#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <vector>

#include "kernelscope/stopwatch.hpp"
#include "python/native/columns.hpp"
#include "python/native/keywords.hpp"
#include "python/native/tensor.hpp"

namespace kernelscope::python {

struct Timed {
  Timing timing;
  Timing floor;  // with no samples on the host
};

class Work {
 public:
  // Gives the addresses of a table's whole columns, real columns and count, for so many rows.
  using MakeColumns = std::function<std::array<std::byte*, 3>(std::uint32_t rows)>;

  struct Arguments {
    std::span<std::byte* const> addresses;  // of the tensors, and then of any figures or boxes
    const Place& place;
    MakeColumns make_columns;
    Timed* timed = nullptr;  // if given, the operation itself is run many times and timed
  };

  // `name` is an operation's, a chain's or one of SAM's. The tensors are its inputs, and then its
  // images out. An empty version is the place's usual one, and a table with no capacity waits for
  // its length.
  Work(const std::string& name, Keywords keywords, const std::string& version, bool on_gpu,
       std::vector<Tensor> tensors, std::optional<std::uint32_t> capacity);

  void run(const Arguments& call) const;

 private:
  class Input;

  [[nodiscard]] const Description& last_step() const { return describe(steps_.back().operation()); }
  void run_sam(std::span<const Tensor> tensors, const Arguments& call) const;
  void run_image(std::span<const Tensor> tensors, const Arguments& call) const;
  void run_table(std::span<const Tensor> tensors, const Arguments& call) const;
  void time(const std::function<void()>& run, const AnyView& input, const Arguments& call) const;

  enum class Sam : std::uint8_t { none, components, fill_holes, masks_to_boxes };

  Sam sam_ = Sam::none;
  std::vector<Values> steps_;
  bool blue_first_ = false;
  std::string version_;
  std::vector<Tensor> tensors_;
  std::optional<std::uint32_t> capacity_;
  mutable std::atomic<std::uint32_t> rows_before_ = 0;  // the last table's, as a guess at the next
};

}  // namespace kernelscope::python
