// Blur's description and its typed face.
#include "gpu/blur/job.hpp"
#include "gpu/engine/engine.hpp"

namespace kernelscope::detail::blur {
namespace {

Values values_of(const BlurParams& params) {
  return Values(Operation::blur).set("size", params.size).set("sigma", params.sigma);
}

}  // namespace

Taps taps_of(const Values& values) {
  return gaussian_taps({static_cast<int>(values["size"]), values["sigma"]});
}

Description description() {
  return {.summary = "Blur pictures with a Gaussian, in gray",
          .inputs = {Kind::gray},
          .output = Kind::gray,
          .parameters = {{.name = "size",
                          .help = "The Gaussian's size",
                          .type = Parameter::Type::odd,
                          .initial = BlurParams{}.size,
                          .least = 1,
                          .most = 2 * max_radius + 1},
                         {.name = "sigma",
                          .help = "The Gaussian's sigma, which 0 derives from the size",
                          .words = {{"auto", 0}}}}};
}

void dispatch(Rung<Job>::Run run, const Call& call, const Context& context) {
  run({plane_of<const u8>(call.input), plane_of<u8>(call.output), taps_of(call.values)}, context);
}

}  // namespace kernelscope::detail::blur

namespace kernelscope {

Blur::Blur(Size max_size, const Options& options)
    : Operator(Operation::blur, max_size, 0, options) {}

void Blur::operator()(DeviceView<const std::uint8_t> gray, DeviceView<std::uint8_t> blurred,
                      const BlurParams& params, Stream stream) {
  engine().run(gray, blurred, detail::blur::values_of(params), stream);
}

void Blur::operator()(HostView<const std::uint8_t> gray, HostView<std::uint8_t> blurred,
                      const BlurParams& params) {
  engine().run(gray, blurred, detail::blur::values_of(params), nullptr);
}

}  // namespace kernelscope
