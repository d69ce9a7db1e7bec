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
  if (params.otsu && params.li) throw ArgumentError("threshold takes otsu or li, and not both");
  if (params.otsu || params.li) values.set("level", params.li ? "li" : "otsu");
  if (params.least_level) values.set("least_level", *params.least_level);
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
  return {
      .summary = "Cut pictures into masks, at one level or at each pixel's local mean",
      .inputs = {Kind::gray},
      .output = Kind::mask,
      .parameters =
          {{.name = "level",
            .help = "Foreground is above it",
            .least = -Parameter{}.most,
            .words = {{"otsu", no_number}, {"li", li_word}},
            .unless = "adaptive"},
           {.name = "invert", .help = "Take the background instead", .type = Parameter::Type::flag},
           {.name = "adaptive",
            .help = "Cut at the mean of a window of this size around each pixel",
            .type = Parameter::Type::odd,
            .least = 3,
            .most = 2 * max_radius + 1,
            .words = {{"none", 0}}},
           {.name = "offset",
            .help = "Taken from that mean",
            .least = -Parameter{}.most,
            .needs = "adaptive"},
           {.name = "least_level",
            .help = "Raise Otsu's or Li's level to this, so that an empty field stays empty",
            .initial = no_number,
            .least = -Parameter{}.most,
            .words = {{"none", no_number}},
            .needs = "level",
            .unless = "adaptive",
            .needs_word = true}},
      .figures = {"threshold"}};
}

template <class Pixel>
JobOf<Pixel> JobOf<Pixel>::of(const Call& call) {
  const int radius = call.integer("adaptive") / 2;
  const bool finds_level = radius == 0 && is_word(call.values["level"]);
  const double least =
      finds_level && !is_word(call.values["least_level"]) ? call.values["least_level"] : 0;
  const double level = radius > 0 || finds_level ? 0 : call.values["level"];
  // A pixel and a mean are whole, so a fraction of the offset counts in full.
  const double offset = radius > 0 ? std::ceil(call.values["offset"]) : 0;
  if constexpr (has_levels<Pixel>) {
    constexpr int most = std::numeric_limits<Pixel>::max();
    require_between("level", level, std::floor(level), 0, most);
    require_between("least level", least, std::floor(least), 0, most);
    require_between("offset", call.values["offset"], offset, -most, most);
  } else if (radius > 0 || finds_level) {
    throw ArgumentError("threshold needs unsigned samples of 8 or 16 bits to find a level itself");
  }
  return {.gray = plane_of<const Pixel>(call.input),
          .mask = plane_of<u8>(call.output),
          .level = level_among<Pixel>(level),
          .finds_level = finds_level,
          .rule = {call.values["level"] == li_word, static_cast<int>(least),
                   sizeof(Pixel) > 1 ? call.offsets : nullptr},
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
