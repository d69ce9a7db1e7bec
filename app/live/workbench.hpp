// One thread's chain and meter, on a stream of its own.
#pragma once

#include "app/live/results.hpp"
#include "app/measure/meter.hpp"

namespace kernelscope::live {

struct Workbench {
  Workbench(const Machine& machine, user_kernel::Runner* runner)
      : stream(machine.gpu ? make_stream() : nullptr), chain(stream.get(), runner), meter(chain) {}

  void load(const Layer& layer, const Layer& its_intensity) {
    if (layer == input && its_intensity == intensity) return;
    meter.load(*layer, its_intensity ? *its_intensity : AnyView());
    input = layer;
    intensity = its_intensity;
  }

  OwnedStream stream;
  Layer input;
  Layer intensity;
  Chain chain;
  Meter meter;
};

}  // namespace kernelscope::live
