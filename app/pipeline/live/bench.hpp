// One thread's chain and meter, on a stream of its own.
#pragma once

#include <memory>

#include "app/pipeline/live/results.hpp"
#include "app/pipeline/measure.hpp"

namespace kernelscope::live {

class Bench {
 public:
  explicit Bench(const Machine& machine)
      : stream_(machine.gpu ? detail::make_stream() : nullptr),
        user_runner_(machine.gpu ? machine.gpu->index : 0),
        chain_(stream_.get(), &user_runner_),
        meter_(chain_) {}

  void load(const Layer& input) {
    if (input == input_) return;
    chain_.load(*input);
    input_ = input;
  }

  [[nodiscard]] Stream stream() const { return stream_.get(); }
  [[nodiscard]] user_kernel::Runner& user_runner() { return user_runner_; }
  [[nodiscard]] pipeline::Chain& chain() { return chain_; }
  [[nodiscard]] pipeline::Meter& meter() { return meter_; }

 private:
  detail::OwnedStream stream_;
  Layer input_;
  user_kernel::Runner user_runner_;
  pipeline::Chain chain_;
  pipeline::Meter meter_;
};

}  // namespace kernelscope::live
