// How long each GPU version takes to trace at 3840x2160, with a pixel's warps, by the wall clock.
#include <fmt/core.h>

#include "app/measure/meter.hpp"
#include "app/scenes/patterns.hpp"
#include "tests/app/chain/operations_of.hpp"

int main() try {
  using namespace kernelscope;
  constexpr Size size{3840, 2160};
  const io::Picture picture = scenes::generate_picture(scenes::Pattern::pebbles, size, 0);
  const io::Mask mask = scenes::generate_mask(scenes::Pattern::pebbles, size, 0);
  const OwnedStream stream = make_stream();

  fmt::print("| version | with compiling, s | again, s | 1 block in |\n|---|---|---|---|\n");
  for (const Operation operation : chain_order()) {
    const Settings settings = chain_for(operation);
    Chain chain(stream.get());
    Meter meter(chain);
    meter.load(settings.reads_ids() ? AnyView(mask.view()) : AnyView(picture.view()));
    for (const Version* version : versions(operation)) {
      if (!version->on_gpu()) continue;
      Trial trial{with_version(settings, *version)};
      const auto seconds_to_trace = [&] {
        const auto start = Clock::now();
        meter.trace(trial, trace::Pixel{1900, 1000}, {});
        if (!trial.trace) throw Error(trial.failure);
        return Seconds(Clock::now() - start).count();
      };
      const double first = seconds_to_trace();
      const double again = seconds_to_trace();
      fmt::print("| {} {} | {:.2f} | {:.3f} | {} |\n", name_of(operation), version->name, first,
                 again, trial.trace->stride());
    }
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "trace_bench: {}\n", error.what());
  return 1;
}
