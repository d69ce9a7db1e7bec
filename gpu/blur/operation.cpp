// Blur's description and its typed face.
#include "gpu/blur/job.hpp"
#include "gpu/runtime/engine.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail::blur {
namespace {

Values values_of(const BlurParams& params) {
  return Values(Operation::blur).set("size", params.size).set("sigma", params.sigma);
}

// The taps.
std::vector<int> constants(const Values& values) {
  const Taps taps = taps_of(values);
  return {taps.weights, taps.weights + 2 * taps.radius + 1};
}

std::string python(const Values& values, std::string_view input) {
  return concat("blurred = cv2.GaussianBlur(", input, ", (", values["size"], ", ", values["size"],
                "), ", values["sigma"], ")\n");
}

}  // namespace

Taps taps_of(const Values& values) {
  return gaussian_taps({static_cast<int>(values["size"]), values["sigma"]});
}

Description description() {
  return {.summary = "Blur pictures with a Gaussian, in gray",
          .inputs = {Kind::gray},
          .output = Kind::gray,
          .result = "blurred",
          .parameters = {{.name = "size",
                          .option = "--blur",
                          .label = "Blur",
                          .help = "The Gaussian's size",
                          .type = Parameter::Type::odd,
                          .initial = BlurParams{}.size,
                          .least = 1,
                          .most = 2 * max_radius + 1,
                          .role = Parameter::Role::switches},
                         {.name = "sigma",
                          .option = "--sigma",
                          .label = "Sigma",
                          .help = "The Gaussian's sigma, which 0 derives from the size",
                          .slider_end = 10,
                          .words = {{"auto", 0, "auto"}}}},
          .examples = {"photo.jpg -o blurred.png", "photo.jpg -o blurred.png --blur 9 --sigma 2"},
          .order = 20,
          .python = python,
          .constants = constants};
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
