// Settings as one call of the library's FusedChain, ready to be timed.
#pragma once

#include <optional>

#include "app/pipeline/settings.hpp"
#include "kernelscope/fused_chain.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope::pipeline {

// Whether the chain starts from a picture, and has several steps to launch that are all built in.
bool can_fuse(const Settings& settings, const AnyView& input);

class FusedRun {
 public:
  // Copies the input into that memory, and runs once, to give a table the capacity that it needs.
  FusedRun(const Settings& settings, const AnyView& input, Memory memory, Stream stream);

  void operator()() { (*chain_)(input_.view(), output_.view(), stream_); }

  [[nodiscard]] const AnyView& output() const { return output_.view(); }
  [[nodiscard]] const FusedChain& chain() const { return *chain_; }

 private:
  Stream stream_;
  AnyImage input_;
  AnyImage output_;
  std::optional<FusedChain> chain_;
};

}  // namespace kernelscope::pipeline
