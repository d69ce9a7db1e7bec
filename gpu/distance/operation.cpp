// Distance's description and its typed face.
#include "gpu/distance/job.hpp"
#include "gpu/engine/engine.hpp"
#include "kernelscope/distance.hpp"

namespace kernelscope::detail::distance {

Description description() {
  return {.summary = "Write each foreground pixel's distance to the background",
          .inputs = {Kind::mask},
          .output = Kind::distance,
          .most_side = most_side};
}

Job Job::of(const Call& call) {
  return {plane_of<const u8>(call.input), plane_of<float>(call.output)};
}

}  // namespace kernelscope::detail::distance

namespace kernelscope {

Distance::Distance(Size max_size, const Options& options)
    : Operator(Operation::distance, max_size, 0, options) {}

void Distance::operator()(DeviceView<const std::uint8_t> mask, DeviceView<float> distances,
                          Stream stream) {
  engine().run(mask, distances, Values(Operation::distance), stream);
}

void Distance::operator()(HostView<const std::uint8_t> mask, HostView<float> distances) {
  engine().run(mask, distances, Values(Operation::distance), nullptr);
}

}  // namespace kernelscope
