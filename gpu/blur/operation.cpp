// Blur's description and its typed face.
#include "gpu/blur/job.hpp"
#include "gpu/engine/engine.hpp"

namespace kernelscope::detail::blur {
namespace {

Values values_of(const BlurParams& params) {
  return Values(Operation::blur).set("size", params.size).set("sigma", params.sigma);
}

}  // namespace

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

template <class Pixel>
JobOf<Pixel> JobOf<Pixel>::of(const Call& call) {
  return {plane_of<const Pixel>(call.input), plane_of<Pixel>(call.output),
          taps_of(call.values, 8 * sizeof(Pixel))};
}

template struct JobOf<u8>;
template struct JobOf<u16>;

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

void Blur::operator()(const AnyView& gray, const AnyView& blurred, const BlurParams& params,
                      Stream stream) {
  engine().run(gray, blurred, detail::blur::values_of(params), stream);
}

}  // namespace kernelscope
