// Color's description and its typed face.
#include "gpu/color/job.hpp"
#include "gpu/engine/engine.hpp"

namespace kernelscope::detail::color {
namespace {

Values values_of(const ColorParams& params) {
  return Values(Operation::color)
      .set("hue_low", params.hue.low)
      .set("hue_high", params.hue.high)
      .set("saturation_low", params.saturation.low)
      .set("saturation_high", params.saturation.high)
      .set("value_low", params.value.low)
      .set("value_high", params.value.high);
}

}  // namespace

Description description() {
  Description described{.summary = "Cut pictures into masks by hue, saturation and value",
                        .inputs = {Kind::picture},
                        .output = Kind::mask};
  const auto add_range = [&](std::string_view low, std::string_view high, std::string_view help,
                             double most) {
    described.parameters.push_back(
        {.name = low, .help = help, .type = Parameter::Type::whole, .most = most});
    described.parameters.push_back({.name = high,
                                    .help = help,
                                    .type = Parameter::Type::whole,
                                    .initial = most,
                                    .most = most});
  };
  add_range("hue_low", "hue_high",
            "The hues to take, where 0 is red, 60 green and 120 blue; 170,10 wraps through 0",
            hues - 1);
  add_range("saturation_low", "saturation_high", "The saturations to take, where 0 is gray", 255);
  add_range("value_low", "value_high", "The values to take, where 0 is black", 255);
  return described;
}

Job Job::of(const Call& call) {
  const Channels channels = call.input.channels;
  return {plane_of<const u8>(call.input),
          channel_count(channels),
          channels == Channels::bgr || channels == Channels::bgra,
          plane_of<u8>(call.output),
          {{call.integer("hue_low"), call.integer("hue_high")},
           {call.integer("saturation_low"), call.integer("saturation_high")},
           {call.integer("value_low"), call.integer("value_high")}}};
}

}  // namespace kernelscope::detail::color

namespace kernelscope {

Color::Color(Size max_size, const Options& options)
    : Operator(Operation::color, max_size, 0, options) {}

void Color::operator()(DeviceColorView picture, DeviceView<std::uint8_t> mask,
                       const ColorParams& params, Stream stream) {
  engine().run(picture, mask, detail::color::values_of(params), stream);
}

void Color::operator()(HostColorView picture, HostView<std::uint8_t> mask,
                       const ColorParams& params) {
  engine().run(picture, mask, detail::color::values_of(params), nullptr);
}

}  // namespace kernelscope
