// Sobel's description and its typed face.
#include "gpu/engine/engine.hpp"
#include "gpu/sobel/job.hpp"

namespace kernelscope::detail::sobel {

Description description() {
  return {.summary = "Write the magnitude of Sobel's gradient",
          .inputs = {Kind::gray},
          .output = Kind::magnitude};
}

Job Job::of(const Call& call) {
  return {plane_of<const u8>(call.input), plane_of<u8>(call.output)};
}

}  // namespace kernelscope::detail::sobel

namespace kernelscope {

Sobel::Sobel(Size max_size, const Options& options)
    : Operator(Operation::sobel, max_size, 0, options) {}

void Sobel::operator()(DeviceView<const std::uint8_t> gray, DeviceView<std::uint8_t> magnitude,
                       Stream stream) {
  engine().run(gray, magnitude, Values(Operation::sobel), stream);
}

void Sobel::operator()(HostView<const std::uint8_t> gray, HostView<std::uint8_t> magnitude) {
  engine().run(gray, magnitude, Values(Operation::sobel), nullptr);
}

}  // namespace kernelscope
