#include <algorithm>
#include <cmath>

#include "gpu/canny/job.hpp"
#include "gpu/runtime/engine.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope {
namespace {

using namespace detail;

template <Memory memory>
void run(const Engine& engine, View<const u8, memory> gray, View<u8, memory> edges,
         const CannyParams& params, Stream stream) {
  validate(params);
  engine.check_views(region_of(gray), region_of(edges));
  engine.run(canny::Job{plane_of(gray), plane_of(edges), canny::thresholds_of(params)}, gray.size(),
             stream);
}

}  // namespace

canny::Thresholds canny::thresholds_of(const CannyParams& params) {
  // No L1 magnitude comes near the cap, so it changes nothing there but keeps the cast defined.
  const auto in_units = [&](double threshold) {
    const double capped = std::min(threshold, 32767.0);
    return static_cast<int>(params.l2 ? capped * capped : capped);
  };
  const auto [low, high] = std::minmax(params.low, params.high);
  return {in_units(low), in_units(high), params.l2};
}

void validate(const CannyParams& params) {
  const auto require_usable = [](double threshold, const char* name) {
    if (!std::isfinite(threshold) || threshold < 0) {
      throw ArgumentError(concat("the ", name, " threshold is ", threshold,
                                 "; it must be a finite number, 0 or more"));
    }
  };
  require_usable(params.low, "low");
  require_usable(params.high, "high");
}

Canny::Canny(Size max_size, const Options& options)
    : Operator(Operation::canny, max_size, 0, options) {}

void Canny::operator()(DeviceView<const u8> gray, DeviceView<u8> edges, const CannyParams& params,
                       Stream stream) {
  run(engine(), gray, edges, params, stream);
}

void Canny::operator()(HostView<const u8> gray, HostView<u8> edges, const CannyParams& params) {
  run(engine(), gray, edges, params, nullptr);
}

}  // namespace kernelscope
