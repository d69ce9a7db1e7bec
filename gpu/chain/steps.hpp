// The state behind a FusedChain: an Engine for each step or fused pair, and the images between.
#pragma once

#include <deque>
#include <vector>

#include "gpu/chain/plan.hpp"
#include "gpu/engine/engine.hpp"

namespace kernelscope::detail {

class Steps {
 public:
  Steps(const std::vector<Values>& steps, Size max_size, u32 capacity, const Options& options);

  void set(std::size_t step, const Values& values);

  // `second` is for a last step that reads intensities, where the chain has no gray picture.
  void run(const AnyView& input, const AnyView& output, Stream stream, AnyView second = {});

  [[nodiscard]] Engine& last() { return links_.back().engine; }

 private:
  struct Link {
    Link(const Rung& rung, std::size_t first, std::size_t last, Size max_size, u32 capacity,
         const Options& options)
        : engine(rung, max_size, capacity, options), first(first), last(last) {}

    Engine engine;
    std::size_t first;  // of its steps
    std::size_t last;
    Buffer output;  // unless it is the chain's
  };

  void plan();
  void add_links(Size max_size, u32 capacity, const Options& options);
  [[nodiscard]] AnyView room_after(const Link& link, const AnyView& input) const;

  std::vector<chain::WantedStep> steps_;
  chain::Plan plan_;
  bool is_deep_ = false;  // the input that it was planned for
  std::deque<Link> links_;
};

}  // namespace kernelscope::detail
