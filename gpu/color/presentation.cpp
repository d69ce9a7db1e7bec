// How the program presents color.
#include "gpu/presentation/shared.hpp"

namespace kernelscope::detail::color {
namespace {

std::string python(const Values& values, std::string_view input) {
  const auto in_range = [&](double low, double high) {
    return concat("cv2.inRange(hsv, (", low, ", ", values["saturation_low"], ", ",
                  values["value_low"], "), (", high, ", ", values["saturation_high"], ", ",
                  values["value_high"], "))");
  };
  const double low = values["hue_low"];
  const double high = values["hue_high"];
  return concat(
      "hsv = cv2.cvtColor(", input, ", cv2.COLOR_BGR2HSV)\nmask = ",
      low <= high ? in_range(low, high) : concat(in_range(low, 179), " | ", in_range(0, high)),
      "\n");
}

}  // namespace

Presentation presentation(const Description& described) {
  const auto start = [&](std::string_view name, std::string_view option, std::string_view label) {
    return Control{
        described.parameter(name),
        {.option = option, .label = label, .role = Role::starts_range, .wraps = name == "hue_low"}};
  };
  const auto end = [&](std::string_view name, std::string_view option, std::string_view label) {
    return Control{described.parameter(name),
                   {.option = option, .label = label, .role = Role::ends_range}};
  };
  return {.purpose = "Makes a mask of a range of colours, in place of gray and threshold.",
          .result = "mask",
          .controls = {start("hue_low", "--hue", "Hue from"), end("hue_high", "--hue,", "Hue to"),
                       start("saturation_low", "--saturation", "Sat. from"),
                       end("saturation_high", "--saturation,", "Sat. to"),
                       start("value_low", "--value", "Value from"),
                       end("value_high", "--value,", "Value to")},
          .examples = {"sweets.jpg -o red.png --hue 170,8 --saturation 90,255"},
          .order = 30,
          .source = "color",
          .python = python};
}

}  // namespace kernelscope::detail::color
