// Threshold's description and its typed face.
#include "kernelscope/threshold.hpp"

#include "gpu/engine/engine.hpp"
#include "gpu/threshold/job.hpp"

namespace kernelscope::detail::threshold {
namespace {

Values values_of(const ThresholdParams& params) {
  Values values(Operation::threshold);
  values.set("level", params.level).set("invert", params.invert);
  if (params.otsu) values.set("level", "otsu");
  return values.set("adaptive", params.adaptive).set("offset", params.offset);
}

}  // namespace

Description description() {
  return {.summary = "Cut pictures into masks, at one level or at each pixel's local mean",
          .inputs = {Kind::gray},
          .output = Kind::mask,
          .parameters = {{.name = "level",
                          .help = "Foreground is above it",
                          .type = Parameter::Type::whole,
                          .most = 255,
                          .words = {{"otsu", no_number}},
                          .unless = "adaptive"},
                         {.name = "invert",
                          .help = "Take the background instead",
                          .type = Parameter::Type::flag},
                         {.name = "adaptive",
                          .help = "Cut at the mean of a window of this size around each pixel",
                          .type = Parameter::Type::odd,
                          .least = 3,
                          .most = 2 * max_radius + 1,
                          .words = {{"none", 0}}},
                         {.name = "offset",
                          .help = "Taken from that mean",
                          .type = Parameter::Type::whole,
                          .least = -255,
                          .most = 255,
                          .needs = "adaptive"}},
          .figures = {"threshold"}};
}

void dispatch(Rung<Job>::Run run, const Call& call, const Context& context) {
  const int radius = call.integer("adaptive") / 2;
  run({.gray = plane_of<const u8>(call.input),
       .mask = plane_of<u8>(call.output),
       .level = radius == 0 ? call.integer("level") : 0,
       .otsu = radius == 0 && call.values["level"] == no_number,
       .invert = call.integer("invert") != 0,
       .radius = radius,
       .offset = call.integer("offset"),
       .used_level = reinterpret_cast<int*>(call.figures)},
      context);
}

}  // namespace kernelscope::detail::threshold

namespace kernelscope {

Threshold::Threshold(Size max_size, const Options& options)
    : Operator(Operation::threshold, max_size, 0, options) {}

void Threshold::operator()(DeviceView<const std::uint8_t> gray, DeviceView<std::uint8_t> mask,
                           const ThresholdParams& params, Stream stream) {
  engine().run(gray, mask, detail::threshold::values_of(params), stream);
}

void Threshold::operator()(HostView<const std::uint8_t> gray, HostView<std::uint8_t> mask,
                           const ThresholdParams& params) {
  engine().run(gray, mask, detail::threshold::values_of(params), nullptr);
}

int Threshold::download_level(Stream stream) const {
  return static_cast<int>(engine().download(stream).figures.front());
}

}  // namespace kernelscope
