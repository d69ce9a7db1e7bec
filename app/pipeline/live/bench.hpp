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
        chain_(stream_.get()),
        meter_(chain_) {}

  void load(const std::shared_ptr<const Image>& image) {
    if (image == image_) return;
    chain_.load(*image->pixels);
    image_ = image;
  }

  [[nodiscard]] Stream stream() const { return stream_.get(); }
  [[nodiscard]] pipeline::Chain& chain() { return chain_; }
  [[nodiscard]] pipeline::Meter& meter() { return meter_; }

 private:
  detail::OwnedStream stream_;
  std::shared_ptr<const Image> image_;
  pipeline::Chain chain_;
  pipeline::Meter meter_;
};

}  // namespace kernelscope::live
