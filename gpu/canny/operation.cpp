// Canny's description and its typed face.
#include <algorithm>

#include "gpu/canny/job.hpp"
#include "gpu/engine/engine.hpp"

namespace kernelscope::detail::canny {
namespace {

Values values_of(const CannyParams& params) {
  return Values(Operation::canny)
      .set("low", params.low)
      .set("high", params.high)
      .set("l2", params.l2);
}

}  // namespace

Thresholds thresholds_of(const Values& values) {
  const bool l2 = values["l2"] != 0;
  const auto in_units = [&](double threshold) {
    const double capped = std::min(threshold, max_threshold);
    return static_cast<int>(l2 ? capped * capped : capped);
  };
  const auto [low, high] = std::minmax({values["low"], values["high"]});
  return {in_units(low), in_units(high), l2};
}

Description description() {
  constexpr CannyParams usual;
  return {.summary = "Find edges by Canny's method",
          .inputs = {Kind::gray},
          .output = Kind::mask,
          .parameters = {
              {.name = "low", .help = "Canny's threshold for weak edges", .initial = usual.low},
              {.name = "high", .help = "Canny's threshold for strong edges", .initial = usual.high},
              {.name = "l2",
               .help = "Measure gradients by their length, not by |dx| + |dy|",
               .type = Parameter::Type::flag,
               .words = {{"l1", 0}, {"l2", 1}}}}};
}

Job Job::of(const Call& call) {
  return {plane_of<const u8>(call.input), plane_of<u8>(call.output), thresholds_of(call.values)};
}

}  // namespace kernelscope::detail::canny

namespace kernelscope {

Canny::Canny(Size max_size, const Options& options)
    : Operator(Operation::canny, max_size, 0, options) {}

void Canny::operator()(DeviceView<const std::uint8_t> gray, DeviceView<std::uint8_t> edges,
                       const CannyParams& params, Stream stream) {
  engine().run(gray, edges, detail::canny::values_of(params), stream);
}

void Canny::operator()(HostView<const std::uint8_t> gray, HostView<std::uint8_t> edges,
                       const CannyParams& params) {
  engine().run(gray, edges, detail::canny::values_of(params), nullptr);
}

}  // namespace kernelscope
