// Threshold's description and its typed face.
#include "kernelscope/threshold.hpp"

#include <bit>
#include <cmath>

#include "gpu/engine/engine.hpp"
#include "gpu/runtime/text.hpp"
#include "gpu/threshold/job.hpp"

namespace kernelscope::detail::threshold {
namespace {

Values values_of(const ThresholdParams& params) {
  Values values(Operation::threshold);
  values.set("level", params.level).set("invert", params.invert);
  if (params.otsu) values.set("level", "otsu");
  return values.set("adaptive", params.adaptive).set("offset", params.offset);
}

// The greatest value of the type that is not above the level.
template <class Pixel>
typename JobOf<Pixel>::Level level_among(double level) {
  using Limits = std::numeric_limits<Pixel>;
  if constexpr (std::is_integral_v<Pixel>) {
    return static_cast<JobOf<Pixel>::Level>(
        std::clamp<double>(std::floor(level), Limits::lowest() - 1.0, Limits::max()));
  } else {
    const auto nearest =
        static_cast<Pixel>(std::clamp<double>(level, Limits::lowest(), Limits::max()));
    return nearest > level ? std::nextafter(nearest, -Limits::infinity()) : nearest;
  }
}

// Such a value was surely meant for a picture of another depth.
void require_between(std::string_view name, double value, double whole, int least, int most) {
  if (whole >= least && whole <= most) return;
  throw ArgumentError(concat("threshold's ", name, " is ", value, "; at ",
                             std::bit_width(1U * most), " bits it must be from ", least, " to ",
                             most));
}

}  // namespace

Description description() {
  return {.summary = "Cut pictures into masks, at one level or at each pixel's local mean",
          .inputs = {Kind::gray},
          .output = Kind::mask,
          .parameters = {{.name = "level",
                          .help = "Foreground is above it",
                          .least = -Parameter{}.most,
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
                          .least = -Parameter{}.most,
                          .needs = "adaptive"}},
          .figures = {"threshold"}};
}

template <class Pixel>
JobOf<Pixel> JobOf<Pixel>::of(const Call& call) {
  const int radius = call.integer("adaptive") / 2;
  const bool otsu = radius == 0 && call.values["level"] == no_number;
  const double level = radius > 0 || otsu ? 0 : call.values["level"];
  // A pixel and a mean are whole, so a fraction of the offset counts in full.
  const double offset = radius > 0 ? std::ceil(call.values["offset"]) : 0;
  if constexpr (has_levels<Pixel>) {
    constexpr int most = std::numeric_limits<Pixel>::max();
    require_between("level", level, std::floor(level), 0, most);
    require_between("offset", call.values["offset"], offset, -most, most);
  } else if (radius > 0 || otsu) {
    throw ArgumentError("threshold needs unsigned samples of 8 or 16 bits to find a level itself");
  }
  return {.gray = plane_of<const Pixel>(call.input),
          .mask = plane_of<u8>(call.output),
          .level = level_among<Pixel>(level),
          .otsu = otsu,
          .invert = call.integer("invert") != 0,
          .radius = radius,
          .offset = static_cast<int>(offset),
          .used_level = reinterpret_cast<int*>(call.figures),
          .offsets = call.offsets};
}

template struct JobOf<u8>;
template struct JobOf<u16>;
template struct JobOf<u32>;
template struct JobOf<std::int8_t>;
template struct JobOf<std::int16_t>;
template struct JobOf<std::int32_t>;
template struct JobOf<float>;
template struct JobOf<double>;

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

void Threshold::operator()(const AnyView& gray, const AnyView& mask, const ThresholdParams& params,
                           Stream stream) {
  engine().run(gray, mask, detail::threshold::values_of(params), stream);
}

}  // namespace kernelscope
