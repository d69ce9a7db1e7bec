// One thread's chain and meter, on a stream of its own.
#pragma once

#include <array>

#include "app/live/results.hpp"
#include "app/measure/meter.hpp"

namespace kernelscope::live {

struct Workbench {
  Workbench(const Machine& machine, user_kernel::Runner* runner)
      : stream(machine.gpu ? make_stream() : nullptr), chain(stream.get(), runner), meter(chain) {}

  // `pixels` are the image's, or a copy of them.
  void load(const Layer& pixels, const Image& image) {
    const std::array wanted{pixels, image.intensity, image.stored_gray};
    if (wanted == loaded) return;
    meter.load(image.input_with(*pixels));
    loaded = wanted;
  }

  OwnedStream stream;
  std::array<Layer, 3> loaded;
  Chain chain;
  Meter meter;
};

}  // namespace kernelscope::live
