// Canny's description and its typed face.
#include <algorithm>

#include "gpu/canny/job.hpp"
#include "gpu/runtime/engine.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail::canny {
namespace {

// No L1 magnitude comes near it, so it changes nothing there but keeps a cast defined.
constexpr double max_threshold = 32767;

Values values_of(const CannyParams& params) {
  return Values(Operation::canny)
      .set("low", params.low)
      .set("high", params.high)
      .set("l2", params.l2);
}

// The low and the high threshold in the magnitude's units, and whether those are squared.
std::vector<int> constants(const Values& values) {
  const auto [low, high, l2] = thresholds_of(values);
  return {low, high, l2};
}

std::string python(const Values& values, std::string_view input) {
  // OpenCV's int overflows on a threshold that is far past every magnitude.
  const auto capped = [&](std::string_view name) { return std::min(values[name], max_threshold); };
  return concat("edges = cv2.Canny(", input, ", ", capped("low"), ", ", capped("high"),
                values["l2"] != 0 ? ", L2gradient=True" : "", ")\n");
}

Parameter threshold(std::string_view name, std::string_view option, std::string_view label,
                    std::string_view help, double initial) {
  return {.name = name,
          .option = option,
          .label = label,
          .help = help,
          .initial = initial,
          .slider_end = 500,
          .role = Parameter::Role::cuts};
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
  return {
      .summary = "Find edges by Canny's method",
      .inputs = {Kind::gray},
      .output = Kind::mask,
      .result = "edges",
      .parameters = {threshold("low", "--low", "Low", "Canny's threshold for weak edges",
                               usual.low),
                     threshold("high", "--high", "High", "Canny's threshold for strong edges",
                               usual.high),
                     {.name = "l2",
                      .option = "--l2",
                      .label = "Norm",
                      .help = "Measure gradients by their length, not by |dx| + |dy|",
                      .type = Parameter::Type::flag,
                      .words = {{"l1", 0, "L1"}, {"l2", 1, "L2"}}}},
      .examples = {"photo.jpg -o edges.png",
                   "photo.jpg -o edges.png --blur 0 --low 30 --high 90 --l2", "clip.mp4 -o edges/"},
      .order = 30,
      .source = "edges",
      .brings = {Operation::blur},
      .python = python,
      .constants = constants,
      .inspector = inspector()};
}

void dispatch(Rung<Job>::Run run, const Call& call, const Context& context) {
  run({plane_of<const u8>(call.input), plane_of<u8>(call.output), thresholds_of(call.values)},
      context);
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
