// Several steps as one call, which gives their last result and none between:
//
//   kernelscope::FusedChain edges({Values(Operation::gray), Values(Operation::blur),
//                                  Values(Operation::canny).set("low", 40)}, size);
//   edges(picture, output, stream);
//
// It gives the same bits as the steps. Where it can, `tuned` does neighbours in one kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "kernelscope/any_operator.hpp"

namespace kernelscope {
namespace detail {
class Steps;
}

// Made and used like an AnyOperator. The options' version serves every step, at its own block
// shape.
class FusedChain {
 public:
  // A parameter that is about the input, such as the background, counts only in the first step.
  // Measure reads its intensities from the picture in gray, where the chain starts from one.
  FusedChain(const std::vector<Values>& steps, Size max_size, const Options& options = {},
             std::uint32_t capacity = 0);
  FusedChain(FusedChain&&) noexcept;
  FusedChain& operator=(FusedChain&&) noexcept;
  ~FusedChain();

  // Other values for the step at that place, of the same operation and kind of input.
  void set(std::size_t step, const Values& values);

  // The output is the last step's, and is ignored where that is a table.
  void operator()(const AnyView& input, const AnyView& output, Stream stream = nullptr);

  // The last step's, as an AnyOperator's.
  [[nodiscard]] Table table() const;
  [[nodiscard]] Findings download(Stream stream = nullptr) const;

 private:
  std::unique_ptr<detail::Steps> steps_;
};

}  // namespace kernelscope
